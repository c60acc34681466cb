// clsweep plot: draws the gallery into a folder.
#include <string.h>

#include "commands.h"
#include "dataset/anonymous.h"
#include "formats/output.h"
#include "plot/kinds.h"
#include "survey/survey.h"
#include "table/table.h"

static const char *const EXAMPLES[] = {
    "clsweep plot gpu.csv cpu.csv --dir pictures",
    "Draw each device's pictures, and the two side by side.",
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
        const draw_outcome outcome = picture_draw(p, png, &image);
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
        table_add(written, text_cell(p->caption.bytes));
    }
    text_free(&image);
    text_free(&path);
    return status;
}

static exit_status plot(input *in, const char *folder, bool png, bool show_hosts,
                        const sheet_style *style) {
    dataset data = {0};
    compare_settings settings = {0};
    comparison_load(&data, in, &settings, NULL, NULL);
    if (!show_hosts) {
        hide_hosts(&data, in);
    }
    comparison c = overview_make(&data, in, &settings);
    gallery pictures = choose_pictures(&c, SIZE_MAX);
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
    bool show_hosts = false;
    const option options[] = {
        {"dir", 0, "FOLDER", "Where the pictures go. It is made if need be. Default: this folder.",
         option_string, &folder},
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
        .description = "Draws what the rows allow: the devices side by side, a roofline, figures "
                       "by size or working set, heat maps over global and local size, "
                       "fill by pattern width against the best kernel, host against device, and "
                       "how tuning went. "
                       "It needs gnuplot. A FILE of - is standard input.",
        .groups =
            (const option_group[]){{"Options", options},
                                   {"The list of files (columns: file, picture)", list_options},
                                   {0}},
    };
    input_parse(&in, &command, argc, argv);
    const exit_status status = plot(&in, *folder ? folder : ".", png, show_hosts, &style);
    string_list_free(&style.columns);
    input_free(&in);
    return status;
}
