// A Gaussian process over the points of a space: how alike the scores of two points are expected
// to be, learnt from the points that were tried (Rasmussen and Williams, chapters 2 and 5).
//
// A point's place is its positions, each scaled to run from 0 to 1. Two places correlate by
// exp(-sum over dimensions of (a * [they differ] + b * their distance)). Each dimension has its own
// a and b, so the model finds out which parameters matter, and whether their order does.
#pragma once

#include "base/base.h"

// Time grows with the cube of this, so a longer search chooses which points to keep.
enum { MOST_MEMBERS = 320 };

typedef struct {
    size_t dimensions;
    double *logs;   // of the weights: a and b of each dimension, and then the noise
    float *weights; // exp(logs)
    size_t count;   // of members: the points that it is conditioned on
    float *places;  // of the members, one after the other
    double *factor; // Cholesky's, of the members' correlations; rows of MOST_MEMBERS
} model;

model model_make(size_t dimensions);
void model_free(model *m);

// Makes the place a member. There must be room.
void model_add(model *m, const float *place);

// Moves the weights to those most probable given `scores`, one for each member.
void model_fit(model *m, const double *scores);

// Fills `out` with the correlations between a member and `count` places, of which dimension d
// starts at `places[d * stride]`.
void model_correlate(const model *m, size_t member, const float *places, size_t stride,
                     size_t count, float *out);

// What a prediction needs beyond the model.
typedef struct {
    double deviation;               // of a score far from every member
    double best;                    // among the members, counting a missing score as predicted
    double surprises[MOST_MEMBERS]; // the factor's inverse times the scores
} evidence;

// A score of NAN is still to come. The model believes its own prediction there, so that points
// chosen before the result arrives lie elsewhere.
evidence model_weigh(const model *m, const double *scores);
