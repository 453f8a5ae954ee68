// Every tuning constant of the guided search, with its reason. None can make a result wrong.
//
// Beta is for each unit of the graph's `spread`, so it means about the same under any objective. A
// value with a "spread" of s is multiplied, at random, by something between 1 / s and s.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cpsolve::beliefs {

// Messages.
constexpr float kWordWeightOctaves = 60;      // the range of weights, so that no word underflows
constexpr float kLeastLetterWeight = 1e-12f;  // only an impossible letter weighs less
constexpr float kDamping = 0.25f;             // short loops make undamped messages swing
constexpr float kMostLostWhenDamped = 0.02f;  // past this, the old message is only misleading
constexpr float kTolerance = 0.15f;           // a slot that is less stale is not worth an update
constexpr float kWordsPerUpdate = 30;         // the fixed cost of an update, in words
constexpr uint64_t kWorkPerUpdate = 100;      // the same, in counted work
constexpr size_t kShortList = 100;            // a lost letter may empty it, so it is updated
constexpr size_t kRootSweeps = 8;             // updates for each slot, if messages never settle
constexpr size_t kChildSweeps = 4;            // the same, after one decision

// Thinning. A word leaves a long list if it has under a negligible share of the mean chance.
constexpr size_t kLongList = 32;              // a shorter one costs no more than the update itself
constexpr float kCalm = 0.5f;                 // the beliefs of a staler slot may yet change much
constexpr float kMostKeptWhenThinned = 0.8f;  // or the copy costs more than it saves
constexpr float kRootNegligible = 0.012f;     // of a patch, whose states all inherit the loss
constexpr float kBeamNegligible = 0.01f;      // in a construction, where a dead end is costly
constexpr float kMoveNegligible = 0.02f;

// Claims on words.
constexpr size_t kMostClaims = 6;
constexpr float kLeastClaim = 0.02f;        // the chance below which a word hardly hinders a rival
constexpr float kLeastDiscounted = 0.004f;  // in a long list, less likely words ignore claims
constexpr float kMostOdds = 1e6f;           // two slots that both need a word must stay finite

// The beam.
constexpr size_t kOptionsPerState = 6;       // beyond the width, as spares for children that die
constexpr float kLeastOptionChance = 1e-3f;  // as a share of a typical word's chance
constexpr double kChildrenPerPlace = 1.5;    // since a child's value is only roughly foreseen
constexpr double kBeamDepth = 12;            // a child this far below the best never recovers
constexpr double kStatesConsulted = 8;       // on which slot to decide next

// A first fill. It is built cool, since a dead end costs more than the moves that follow.
constexpr double kFirstBeta = 0.65;
constexpr double kFirstWidth = 2;  // which gets most of the gain of any width
constexpr double kFirstNoise = 0.3;
constexpr double kPlainNoise = 1;      // with no objective, fills should differ by seed
constexpr double kLaterJitter = 1;     // so that a new start does not go the way of the last
constexpr double kFirstAttempts = 60;  // runs of the beam before a new start
constexpr double kAttemptsGrowth = 2;
constexpr double kMostAttempts = 2000;

// Repairs. One that fails in the same place is followed by a larger, wider and cooler one.
constexpr double kRepairCells = 30;
constexpr double kRepairSpread = 1.3;
constexpr double kRepairGrowth = 1.3;
constexpr double kMostRepairCells = 100;  // more would undo corners that were hard to fill
constexpr double kWidening = 1.4;
constexpr double kMostWidth = 12;
constexpr double kCooling = 0.7;
constexpr double kRepairNoise = 1;    // without it, a repair repeats its mistake
constexpr float kUrgencyStep = 0.3f;  // for each dead end in a slot
constexpr float kUrgencyKept = 0.5f;  // from one start to the next

// Moves.
constexpr double kStepSpread = 2;  // of the distance along each line, which shapes a patch
constexpr double kMoveWidth = 3;
constexpr double kMoveNoise = 1;
constexpr double kMoveCellsSpread = 1.6;
constexpr double kBetaSpread = 1.4;
constexpr uint32_t kVisits = 12;      // moves that open a cell after it has changed
constexpr uint32_t kTrialVisits = 4;  // fewer in a restart's fill, most of which is thrown away

// A move's beta and size adapt until these shares of moves live, and of those keep the value.
constexpr double kSurvival = 0.88;
constexpr double kSameness = 0.4;
constexpr double kFirstMoveBeta = 1.2, kLeastBeta = 0.7, kMostBeta = 6;
constexpr double kFirstMoveCells = 36, kLeastMoveCells = 16, kMostMoveCells = 60;
constexpr double kFirstStep = 0.25;  // in the logarithm of beta: large, to be right soon
constexpr double kLastStep = 0.02;   // never 0, since the fill changes
constexpr double kMovesToSettle = 50;
constexpr double kCellsStep = 0.3;  // as a share of that step

// Restarts.
constexpr double kLeastRestart = 1.5;  // times a move's cells
constexpr double kMostRestart = 1.8;   // times all cells: over 1, so that some open everything
constexpr double kRestartSkew = 3;     // towards small ones, which gain more for their work
constexpr double kRestartBeta = 0.75;  // times a move's, since a larger patch dies sooner
constexpr double kLeastRestartBeta = 0.15;
constexpr double kRestartSurvival = 0.7;  // it cools until this share of restarts give a fill
constexpr double kRestartStep = 0.2;
constexpr double kRestartJitter = 0.6;
constexpr double kRestartNoise = 0.5;
constexpr double kRestartWidth = 2.5;
constexpr double kRestartWidthSpread = 1.5;
constexpr double kRestartAttempts = 4;

// An episode has stalled after this much work for each cell with no gain, plus a share of the work
// that its gains took.
constexpr double kLeastStall = 2e6;
constexpr double kStallShare = 1;

// The dual bound. Its temperature is for each letter of a word, in units of the graph's `spread`.
constexpr double kFirstDualTemperature = 0.2;
constexpr double kLastDualTemperature = 0.0002;  // low, for objectives with a long tail
constexpr double kDualCooling = 0.97;  // for each sweep. If faster, prices freeze too soon.
constexpr double kRentStep = 3;
constexpr float kLeastDualBelief = 1e-12f;
constexpr size_t kSweepsPerBound = 10;  // working the bound out costs several sweeps

}  // namespace cpsolve::beliefs
