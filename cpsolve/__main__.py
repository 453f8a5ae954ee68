from cpsolve.cli.main import main

main()
