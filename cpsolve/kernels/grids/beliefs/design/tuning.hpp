// Every tuning constant of the designer, with its reason. None can make a result wrong.
//
// Values, costs and temperatures are all logarithms of weights.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cpsolve::beliefs::design {

// Lists of words.
constexpr size_t kCacheBytes = 128000000;  // of narrowed lists, for each thread

// Updating a line.
constexpr float kTallyStep = 2e-3f;       // lighter words are tallied by sampling...
constexpr float kCoarsestTally = 0.1f;    // ...but a run has at least ten draws
constexpr float kNegligible = 1e-5f;      // a less likely run is not tallied
constexpr double kLeastRunChance = 1e-7;  // and one below this is dropped for good
constexpr float kMessageFloor = 1e-6f;    // since those two can lose a letter
constexpr float kLineDamping = 0.25f;     // against oscillation
constexpr float kLikelyShare = 0.03f;     // others' claims are applied to words likelier than this
constexpr float kLeastLineClaim = 0.1f;   // a line claims words likelier than this
constexpr float kSurestClaim = 0.99f;     // so that its odds stay finite

// Settling a state.
constexpr float kStaleness = 0.15f;         // a line is left alone until its cells move this far
constexpr size_t kRootUpdates = 6;          // for each line and round
constexpr size_t kChildUpdates = 30;        // in all, for each round
constexpr size_t kRootRounds = 8;           // of ruling out blocks that would break a rule
constexpr size_t kChildRounds = 3;          // the same
constexpr double kProbedChance = 0.15;      // the least odds of a block that is tried alone...
constexpr double kForeseenOdds = 1;         // ...and together with the likelier ones
constexpr size_t kUpdatesPerPrice = 8;      // prices change every line, so move seldom...
constexpr double kPriceStep = 0.7;          // ...and not far
constexpr float kStalenessPerPrice = 0.1f;  // for each line

// Quotas.
constexpr double kFlawCost = 3.5;      // of a block or short word beyond the aim, at a heat of 1
constexpr double kColdFlawCost = 0.5;  // and at 0, where any grid at all is wanted
constexpr double kFirstPenalty = 7;    // for each one beyond a bound
constexpr double kLeastPenalty = 5;    // moves adapt it, to stay near the bound on either side
constexpr double kMostPenalty = 15;
constexpr double kPenaltyRise = 1.05;
constexpr double kPenaltyFall = 0.98;

// The beam.
constexpr double kCellBonus = 1;           // a choice that fills more cells may be less sure
constexpr double kChildrenPerState = 1.5;  // foreseen values are rough, so some spare are made
constexpr double kLeastChoice = 1e-4;      // of a word or block that is tried
constexpr double kBeamSpread = 8;          // a child foreseen this far behind the best is not made
constexpr double kCrash = 12;              // one this far below its foreseen value is a dead end

// Annealing a pattern.
constexpr double kFirstTemperature = 10;  // about what one move changes
constexpr double kWarmTemperature = 6;    // from a good pattern, most of which should stay
constexpr double kLastTemperature = 1.5;
constexpr size_t kWidestMove = 3;           // enough to move a finger of blocks whole
constexpr double kOutlinePenalty = 6;       // as kFirstPenalty, and twice that at a heat of 1
constexpr double kKeptOutlinePenalty = 20;  // added to that, to choose the one to keep
constexpr double kOutlineBlockCost = 3;  // added to kFlawCost, as the hardest part gains the most
constexpr float kWordlessRunCost = 25;   // finite, so that annealing can pass through
constexpr float kLeastOverlap = 1e-8f;   // the same, for runs that share no letter
constexpr double kRiskPerCell = 0.2;     // for a run that has only one word
constexpr size_t kWindow = 5;            // a grid fails in its hardest part, of this side...
constexpr double kHardestWindowWeight = 2;  // ...which so counts this many times again
constexpr size_t kMostForecasts = 30000;    // about 30 MB
constexpr uint64_t kWorkPerMove = 400;
constexpr uint64_t kWorkPerCell = 12;

// Construction.
constexpr size_t kBuildWidth = 3;
constexpr double kBuildNoise = 1;         // a repair without noise repeats its mistake
constexpr double kColdBuildNoise = 0.2;   // at a heat of 0 the grid is tight, and odd words fail
constexpr double kColdBuildPenalty = 14;  // and a broken bound is seldom mended later
constexpr size_t kRepairs = 25;           // in a row that get no further, before it gives up
constexpr size_t kCellsPerRepair = 9;     // a large grid gets more, since it has more to lose
constexpr double kRepairSize = 30;        // in cells...
constexpr double kRepairSpread = 2;       // ...times or over as much as this
constexpr double kRepairSlack = 5;        // a repair may lose about this many cells

// Large neighbourhood search.
constexpr double kRegionSize = 65;
constexpr double kRegionSpread = 1.6;
constexpr double kRegionStretch = 2;    // of an ellipse's axes
constexpr size_t kRegionsToReopen = 2;  // the poorest of so many is reopened
constexpr double kWorthOfABlock = 4;    // which could have served elsewhere
constexpr size_t kRegionWidth = 3;
constexpr double kRegionNoise = 0.5;
constexpr double kBothSides = 0.5;   // the chance that a region's image loses its letters too
constexpr double kTabuChance = 0.5;  // that the word at its centre may not come back
constexpr double kMoveTemperature = 1.5;

// A restart from a part of a draft.
constexpr double kKeptShare = 0.26;
constexpr double kKeptSpread = 1.6;
constexpr size_t kRegionsToKeep = 6;  // the richest of so many is kept

}  // namespace cpsolve::beliefs::design
