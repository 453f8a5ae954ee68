"""The parts of the HTML page: its data, template, styles and scripts."""
