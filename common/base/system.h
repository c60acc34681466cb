// What base/ needs of the operating system. It stands apart because os.h builds on base/.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Makes numbers, text and the standard streams behave the same everywhere: see program_start.
void os_start_program(void);
// Sets back what that changed for other programs. Only _Exit needs it: exit and Ctrl-C see to it.
void os_end_program(void);

// The terminal columns that a Unicode character takes.
size_t os_character_columns(uint32_t code);
