// clsweep plot: draws the gallery into a folder.
#include <string.h>

#include "commands.h"
#include "dataset/anonymous.h"
#include "formats/output.h"
#include "plot/drawing.h"
#include "plot/kinds.h"
#include "survey/survey.h"
#include "table/table.h"

static const char *const EXAMPLES[] = {
    "clsweep plot gpu.csv cpu.csv --dir pictures",
    "Draw the two devices together, led by a card of their summaries.",
    "clsweep plot gpu.csv --where benchmark=transfer --where memory=pinned --png",
    "Draw only some rows, as PNG files in this folder.",
    NULL,
};

static exit_status draw_all(const gallery *pictures, const char *folder, bool png, table *written) {
    exit_status status = EXIT_OK;
    text image = {0};
    text path = {0};
    for (const picture *p = pictures->items; WITHIN(p, pictures->items, pictures->count); p++) {
        text_clear(&image);
        const draw_outcome outcome = picture_draw(p, png ? AS_PNG : AS_SVG, &image);
        if (outcome == DRAW_NO_GNUPLOT) {
            die(EXIT_UNAVAILABLE, "pictures need gnuplot, which is not on PATH. " INSTALL_GNUPLOT);
        }
        if (outcome == DRAW_FAILED) {
            status = EXIT_UNAVAILABLE;
            continue;
        }
        text_printf(&path, "%s%s%s.%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/",
                    p->name.bytes, png ? "png" : "svg");
        output_write(path.bytes, &image);
        table_take(written, &path);
        picture_add_caption(&path, p);
        table_take(written, &path);
    }
    text_free(&image);
    text_free(&path);
    return status;
}

static exit_status plot(input *in, const char *folder, bool png, bool all, bool show_hosts,
                        const sheet_style *style) {
    dataset data = {0};
    compare_settings settings = {0};
    comparison_load(&data, in, &settings, NULL, NULL);
    if (!show_hosts) {
        hide_hosts(&data, in);
    }
    comparison c = overview_make(&data, in, &settings);
    gallery pictures = choose_pictures(&c, all);
    if (pictures.count == 0) {
        die(EXIT_NOTHING_TO_SHOW,
            "there is nothing to draw: no device has a row with a rate, or enough shapes");
    }
    table written = {0};
    table_add_headings(&written, "file,picture");
    const exit_status status = draw_all(&pictures, folder, png, &written);
    if (style->columns.count > 0) {
        table_choose_columns(&written, &style->columns);
    }
    table_print(&written, style);
    if (pictures.left_out > 0) {
        complain("--all draws %zu more.", pictures.left_out);
    }
    if (pictures.unvisited > 0) {
        complain("%zu more devices have no pictures of their own. Choose them with --where.",
                 pictures.unvisited);
    }
    table_free(&written);
    gallery_free(&pictures);
    comparison_free(&c);
    dataset_free(&data);
    return status;
}

exit_status plot_main(int argc, char **argv) {
    input in = {0};
    sheet_style style = {0};
    const char *folder = ".";
    bool png = false;
    bool all = false;
    bool show_hosts = false;
    const option options[] = {
        {"dir", 0, "FOLDER", "Where the pictures go. It is made if need be. Default: this folder.",
         option_string, &folder},
        {"all", 0, NULL, "Draw every picture, and up to six devices by themselves as well.",
         option_flag, &all},
        {"png", 0, NULL, "Write PNG instead of SVG.", option_flag, &png},
        SHOW_HOSTS_OPTION(&show_hosts),
        OVERWRITE_OPTION,
        WHERE_OPTION(&in),
        {0},
    };
    const option list_options[] = {SHEET_OPTIONS(&style), {0}};
    const command_line command = {
        .name = "clsweep plot",
        .operands = "FILE...",
        .summary = PLOT_SUMMARY,
        .examples = EXAMPLES,
        .description =
            "Draws at most 15 pictures, with up to 12 devices together: a card of the summary, a "
            "roofline, figures by size or working set, host against device, fill by pattern width, "
            "how tuning went, and heat maps over global and local size. "
            "It needs gnuplot. A FILE of - is standard input.",
        .groups =
            (const option_group[]){{"Options", options},
                                   {"The list of files (columns: file, picture)", list_options},
                                   {0}},
    };
    input_parse(&in, &command, argc, argv);
    const exit_status status = plot(&in, *folder ? folder : ".", png, all, show_hosts, &style);
    string_list_free(&style.columns);
    input_free(&in);
    return status;
}
