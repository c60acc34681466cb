// What the command learns of an application's launches, from the conversations of protocol.h.
#pragma once

#include "recorder/case_file.h"

// One distinct launch.
typedef struct {
    sighting seen;
    char stem[NAME_BYTES]; // of its files: "003-blur"
    bool has_case;
    text failure; // of the launch that was recorded
    text reason;  // why it has no case
} journal_entry;

// Set the first group of members; the rest start as 0.
typedef struct {
    string_list kernels; // those to pick, or none for all
    archive archive;     // has no folder when only times are wanted
    int64_t skipped_launches;

    scoreboard *board;
    journal_entry **entries; // in order of first launch
    size_t count;
    string_list kernels_seen;
    int64_t processes; // that have used OpenCL
} journal;

// One conversation. Starts as {0}.
typedef struct {
    journal_entry *about;
    take take;
} dialogue;

typedef enum { REPLY_NONE, REPLY_GO_ON, REPLY_STOP } reply;

// Takes over `bytes`, which are followed by a NUL.
reply journal_hear(journal *j, dialogue *d, part_kind kind, char *bytes, size_t length);
void dialogue_free(dialogue *d);

// Once the application has ended: gives each entry without a case its reason, also as a file.
void journal_close(journal *j);
