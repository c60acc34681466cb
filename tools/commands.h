// The commands that `clsweep` runs in its own process. Each takes its own name as argv[0].
#pragma once

#include "base/base.h"

#define BEST_SUMMARY "Show the fastest row of each device, benchmark and size."
#define SUMMARY_SUMMARY "Show what each device can do, on one screen."
#define COMPARE_SUMMARY "Set devices, drivers or runs side by side, or gate a change."
#define MERGE_SUMMARY "Join result files into one clean CSV."
#define PLOT_SUMMARY "Draw pictures of result files."
#define REPLAY_SUMMARY "Run the search against a finished sweep instead of a device."
#define REPORT_SUMMARY "Write a bug report in Markdown, or a page in HTML."
#define REPRODUCE_SUMMARY "Turn each failure into a small standalone C program."

exit_status best_main(int argc, char **argv);
exit_status compare_main(int argc, char **argv);
exit_status merge_main(int argc, char **argv);
exit_status plot_main(int argc, char **argv);
exit_status replay_main(int argc, char **argv);
exit_status report_main(int argc, char **argv);
exit_status reproduce_main(int argc, char **argv);
exit_status summary_main(int argc, char **argv);
