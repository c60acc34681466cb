# What every picture starts with. clsweep puts the terminal, $text, picture_width and picture_height
# in front of it. After it come the titles and the key, and then for each panel its place (panel_x,
# panel_y, panel_width, panel_height), its data and one of the other scripts. Places are in pixels
# from the top left.
#
# gnuplot runs backquoted text in commands through the shell, so no name from a result file is ever
# part of a command. Names are lines of $text, each between two bars, and word_at(n) fetches one.
# The terminal is opened with `noenhanced`, which keeps _ ^ and @ from being markup.
word_at(n) = $text[int(n)][2:strlen($text[int(n)]) - 1 - has_newline]
has_newline = $text[1][strlen($text[1]):*] ne "|"
# Labels are hidden by making them empty: gnuplot 5.4 can crash on labels that are all at NaN.
word_if(shown, n) = shown != 0 ? word_at(n) : ""
field(line, n) = real(word(line, n))
max(a, b) = a > b ? a : b
min(a, b) = a < b ? a : b
time_text(ns) = ns < 1e3 ? sprintf("%g ns", ns) : ns < 1e6 ? sprintf("%g µs", ns / 1e3) : \
                ns < 1e9 ? sprintf("%g ms", ns / 1e6) : sprintf("%g s", ns / 1e9)
# The commands for a logarithmic y axis from `bottom` to `top`, of nanoseconds if `is_time`. gnuplot
# 5.2 would draw the ticks beyond them too.
LOG_AXIS = 'set logscale y; set yrange [bottom:top]; set ytics (); ' . \
    'digits = top > 10**(panel_height / 105.0) * bottom ? "1" : ' . \
    'top > 8 * bottom ? "1 2 5" : "1 1.5 2 3 5 7"; ' . \
    'do for [power = -6:11] { do for [digit in digits] { at = digit * 10.0**power; ' . \
    'if (at >= bottom && at <= top) { set ytics add (tick_text(at) at) } } }'
tick_text(at) = is_time ? time_text(at) : sprintf("%.7g", at)
axis_title(n) = is_time ? "time (lower is better)" : word_at(n)

# The palette of Okabe and Ito, which colour-blind readers can tell apart, less its yellow, and then
# five more. A style also has a hollow marker and a dash, so that a curve shows through another.
array COLOURS[12] = [0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x222222, \
                     0x882255, 0x999933, 0x5b3fb5, 0x8c8c8c, 0x8c510a]
array MARKERS[7] = [6, 4, 8, 12, 10, 2, 1]
colour(style) = COLOURS[int(style) % 12 + 1]
marker(style) = MARKERS[int(style) % 7 + 1]
dash(style) = int(style) % 3 == 2 ? 4 : int(style) % 3 + 1
letter(style) = "ABCDEFGHIJKL"[int(style) + 1:int(style) + 1]
INK = 0x1b2733
FAINT = 0x55606b
RULE = 0xe3e7eb
TRACK = 0xf0f3f6
PAPER = 0xffffff
MIST = 0xc9d8e6
BANNER = 0x12304d
ALARM = 0xc02b0a
plain(size) = sprintf("sans-serif,%d", size)
bold(size) = sprintf("sans-serif Bold,%d", size)

across(x) = x / picture_width
down(y) = 1 - y / picture_height
# Each of these gives commands, for `eval`.
place(x, y) = sprintf("screen %f, screen %f", across(x), down(y))
box(x0, y0, x1, y1, rgb) = "set object rectangle from " . place(x0, y0) . " to " . place(x1, y1) . \
    sprintf(" back noclip fillstyle solid noborder fillcolor rgb %d", rgb)
stroke(x0, y0, x1, y1, rgb) = "set arrow from " . place(x0, y0) . " to " . place(x1, y1) . \
    sprintf(" nohead front linecolor rgb %d", rgb)
marker_sign(x, y, style) = "set label '' at " . place(x + 17, y) . \
    sprintf(" point pointtype %d linewidth 1.5 linecolor rgb %d", marker(style), colour(style))
line_sign(x, y, style) = stroke(x, y, x + 34, y, colour(style)) . \
    sprintf(" linewidth 2 dashtype %d; ", dash(style)) . marker_sign(x, y, style)
lettering(x, y, style) = "set label '" . letter(style) . "' at " . place(x + 5, y) . \
    " center font plain(11) textcolor rgb FAINT"
bar_sign(x, y, style) = lettering(x, y, style) . "; " . box(x + 16, y - 6, x + 34, y + 6, colour(style))
# The room around a panel's axes. Their titles are given as expressions.
margins(l, r, t, b) = sprintf("set lmargin at screen %f; set rmargin at screen %f; " . \
    "set tmargin at screen %f; set bmargin at screen %f", across(panel_x + l), \
    across(panel_x + panel_width - r), down(panel_y + t), down(panel_y + panel_height - b))
y_title(expression) = "set label " . expression . " at screen across(panel_x + 7), graph 0.5 center " . \
    "rotate by 90 textcolor rgb FAINT"
x_title(expression) = "set label " . expression . " at graph 0.5, screen down(panel_y + panel_height - 10) " . \
    "center textcolor rgb FAINT"

# For what consists of labels and boxes alone.
DRAW_FRAME = 'unset border; unset tics; unset grid; unset key; set margins 0, 0, 0, 0; plot [0:1][0:1] -1'
NEW_PANEL = 'reset; unset key; set border 3 linecolor rgb FAINT; ' . \
    'set tics nomirror out scale 0.6, 0.3 textcolor rgb INK; set xtics offset 0, 0.3; ' . \
    'set grid linetype 1 linecolor rgb RULE'
set multiplot
