# What every picture starts with. clsweep puts the terminal, the data blocks and some numbers in
# front of it, and one of the other scripts after it.
#
# gnuplot runs backquoted text in commands through the shell, so no name from a result file is ever
# part of a command. Names are lines of $text, each between two bars, and word_at(n) fetches one.
# The terminal is opened with `noenhanced`, which keeps _ ^ and @ from being markup.
word_at(n) = $text[int(n)][2:strlen($text[int(n)]) - 1 - has_newline]
has_newline = $text[1][strlen($text[1]):*] ne "|"
# Labels are hidden by making them empty: gnuplot 5.4 can crash on labels that are all at NaN.
word_if(shown, n) = shown != 0 ? word_at(n) : ""
time_text(ns) = ns < 1e3 ? sprintf("%g ns", ns) : ns < 1e6 ? sprintf("%g µs", ns / 1e3) : \
                ns < 1e9 ? sprintf("%g ms", ns / 1e6) : sprintf("%g s", ns / 1e9)
# The commands for a y axis of nanoseconds from `bottom` to `top`. gnuplot 5.2 would draw the ticks
# beyond them too.
TIME_AXIS = 'set logscale y; set yrange [bottom:top]; set ylabel "time (lower is better)"; ' . \
    'set ytics (); digits = top > 200 * bottom ? "1" : top > 8 * bottom ? "1 2 5" : "1 1.5 2 3 5 7"; ' . \
    'do for [power = -1:11] { do for [digit in digits] { ns = digit * 10.0**power; ' . \
    'if (ns >= bottom && ns <= top) { set ytics add (time_text(ns) ns) } } }'

# The palette of Okabe and Ito, which colour-blind readers can tell apart, less its yellow. Each
# colour also has a marker of its own.
array COLOURS[8] = [0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x000000, 0x777777]
array MARKERS[8] = [7, 5, 9, 13, 11, 15, 2, 1]
colour(n) = COLOURS[int(n) % 8 + 1]
marker(n) = MARKERS[int(n) % 8 + 1]
INK = 0x222222
FAINT = 0x555555

set label word_at(1) at screen 0, 1 offset 2, -1.3 left font ",15" textcolor rgb INK
set label word_at(2) at screen 0, 1 offset 2, -2.8 left textcolor rgb FAINT
set label word_at(3) at screen 0, 1 offset 2, -4.0 left textcolor rgb FAINT
set tmargin 5.5
set border 3 linecolor rgb FAINT
set tics nomirror out scale 0.6, 0.3 textcolor rgb INK
set grid linetype 1 linecolor rgb 0xe2e2e2
set key reverse Left spacing 1.25 samplen 3
