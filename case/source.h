// A user's program: its .cl files, the headers that they include, and its build options.
#pragma once

#include "case/files.h"

// Starts as {0}, and borrows its files from a store. The owner calls source_free.
typedef struct {
    const text_file **files; // the sources in order, and then the headers
    size_t source_count, count;
    string_list folders; // where #include looks: those of the sources, and those of -I
    text options;        // other than -I
    string_list units;   // if the sources are compiled apart, the further options of each
    uint64_t hash;       // of the files and those options
    text folder_options; // -I for each folder, if the sources include anything
} program_source;

// On refusal, `problem` says why.
bool source_add_file(program_source *self, const char *path, file_store *files, text *problem);

// After the last of those. Finds the headers; one that it cannot find is left to the compiler.
void source_complete(program_source *self, const char *build_options, file_store *files);

void source_free(program_source *self);

// Adds the code for the compiler, whose log then cites the user's files.
void source_add_code(const program_source *self, text *out);
// Adds it with the headers in the place of their #include lines.
void source_add_standalone(const program_source *self, file_store *files, text *out);

// Adds the name of each kernel that is plain to see, with no preprocessor.
void source_find_kernels(const program_source *self, string_list *names);

bool source_mentions(const program_source *self, const char *word);
// Whether the word follows the name of a type somewhere, as a variable's name does.
bool source_declares(const program_source *self, const char *word);

// Adds a #line directive for a place that defines the macro, other than right after testing for it.
// False if there is none.
bool source_find_definition(const program_source *self, const char *name, text *line);

// Parts build options into the folders of -I, which may stand in double quotes, and all else.
void split_build_options(const char *options, string_list *folders, text *rest);
