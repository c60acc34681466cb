#include "dataset/anonymous.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "os/identity.h"
#include "os/os.h"

typedef struct {
    const char *full, *brief; // node7.example.org, node7
    const char *alias;
    bool names_device; // as h100 does, so a file's name that has it gives nothing away
} host;

static size_t length_of_word_at(const char *at, const char *word) {
    const size_t length = strlen(word);
    return strncasecmp(at, word, length) == 0 && !isalnum((unsigned char)at[length]) ? length : 0;
}

// Whether the word around `at`, between spaces, is a path or a file's name.
static bool is_in_path(const char *string, const char *at) {
    while (at > string && at[-1] != ' ') {
        at--;
    }
    return strcspn(at, "/.") < strcspn(at, " ");
}

typedef enum { ANYWHERE, IN_PATHS } reach;

// Returns `string` itself when it does not name the host.
static const char *without_host(arena *memory, const char *string, const host *h, reach where) {
    if (!find_in_any_case(string, h->brief)) {
        return string;
    }
    text out = {0};
    for (const char *at = string; *at;) {
        const bool starts_word = at == string || !isalnum((unsigned char)at[-1]);
        size_t length =
            starts_word ? MAX(length_of_word_at(at, h->full), length_of_word_at(at, h->brief)) : 0;
        length = length > 0 && where == IN_PATHS && !is_in_path(string, at) ? 0 : length;
        text_add_bytes(&out, length > 0 ? h->alias : at, length > 0 ? strlen(h->alias) : 1);
        at += MAX(length, 1);
    }
    const char *const kept =
        strcmp(text_string(&out), string) == 0 ? string : arena_copy(memory, out.bytes);
    text_free(&out);
    return kept;
}

// Hosts are called ubuntu, nvidia or kernel too, so only text that a user may have typed is
// touched.
static void hide_in_row(arena *memory, result *row, const host *h) {
    row->label = without_host(memory, row->label, h, ANYWHERE);
    row->detail = without_host(memory, row->detail, h, ANYWHERE);
    row->command = without_host(memory, row->command, h, IN_PATHS);
    row->params = without_host(memory, row->params, h, IN_PATHS);
    row->host = h->alias;
}

// This machine's rows have its pseudonym, while a label or a path may still have its real name.
static host host_called(arena *memory, const char *name, size_t number) {
    char alias[32];
    snprintf(alias, sizeof alias, "machine %zu", number);
    static text real_name, pseudonym;
    if (pseudonym.length == 0) {
        host_add_name(&real_name);
        host_add_pseudonym(&pseudonym);
    }
    name = real_name.length > 0 && strcmp(name, pseudonym.bytes) == 0 ? real_name.bytes : name;
    char *const brief = duplicate(name);
    // The start of an address such as 10.0.0.7 is no name.
    if (isalpha((unsigned char)name[0])) {
        brief[strcspn(brief, ".")] = '\0';
    }
    const host h = {name, arena_copy(memory, brief), arena_copy(memory, alias)};
    free(brief);
    return h;
}

const char *hide_host(arena *memory, const char *string, const char *host_name,
                      bool only_in_paths) {
    const host h = host_called(memory, host_name, 1);
    return *host_name ? without_host(memory, string, &h, only_in_paths ? IN_PATHS : ANYWHERE)
                      : string;
}

static void hide_in_file_names(arena *memory, input *in, const host *hosts, size_t count) {
    for (size_t i = 0; i < in->files.count; i++) {
        const char *name = in->files.items[i] + os_folder_length(in->files.items[i]);
        for (size_t h = 0; h < count; h++) {
            if (!hosts[h].names_device) {
                name = without_host(memory, name, &hosts[h], ANYWHERE);
            }
        }
        char *const renamed = duplicate(name);
        free(in->files.items[i]);
        in->files.items[i] = renamed;
    }
}

void hide_hosts(dataset *data, input *in) {
    numbering numbers = {0};
    host *const hosts = allocate(data->count, sizeof *hosts);
    for (measurement *m = data->items; WITHIN(m, data->items, data->count); m++) {
        if (!*m->row.host) {
            continue;
        }
        const size_t known = numbers.count;
        const size_t number = numbering_of(&numbers, hash_string(0, m->row.host));
        if (number == known) {
            hosts[number] = host_called(&data->store.memory, m->row.host, number + 1);
        }
        hosts[number].names_device |= without_host(&data->store.memory, m->row.device,
                                                   &hosts[number], ANYWHERE) != m->row.device;
        hide_in_row(&data->store.memory, &m->row, &hosts[number]);
        if (m->failure) {
            hide_in_row(&data->store.memory, m->failure, &hosts[number]);
        }
    }
    hide_in_file_names(&data->store.memory, in, hosts, numbers.count);
    numbering_free(&numbers);
    free(hosts);
}
