// Takes host names out of what people post: reports, pictures, JUnit files and reproducers.
#pragma once

#include "dataset/dataset.h"

// clang-format off
#define SHOW_HOSTS_OPTION(flag) \
    {"show-hosts", 0, NULL, "Keep the host names, which are otherwise replaced by numbers.", \
     option_flag, (flag)}
// clang-format on

// Hosts become "machine 1", "machine 2" and so on, also where a label, a detail, a command or a
// file's name holds one. Files lose their folders, so they cannot be opened again.
void hide_hosts(dataset *data, input *in);

// The same for one string and one host. With `only_in_paths`, its name stays as a word by itself.
const char *hide_host(arena *memory, const char *string, const char *host_name, bool only_in_paths);
