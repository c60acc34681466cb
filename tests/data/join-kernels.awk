# Joins the output of --emit-source into one program, since starting a compiler takes longer than most
# kernels do. What a source defines gets its point's name appended, as in `words_fp32_of_compute`, and
# its macros end with it. Only the first source of each name is kept, unless `all` is set. The
# benchmark `except` is left out.
function flush(    name) {
    for (name in names) print "#define", name, name "_" point
    printf "%s", source
    for (name in names) print "#undef", name
    for (name in macros) print "#undef", name
    split("", names); split("", macros); source = ""
}
/^\/\/ clsweep-/ {
    flush()
    point = $3 == "--variant" ? $4 : "only"
    point = point (/ accumulate/ ? "_accumulate" : "") (/ non-temporal/ ? "_non_temporal" : "")
    gsub(/-/, "_", point)
    earlier = seen[$2, point]++
    point = point (earlier ? "_" earlier : "") "_of_" substr($2, length("clsweep-") + 1)
}
earlier && !all || point ~ "_of_" except "$" { next }
{ source = source $0 "\n" }
/^#define [^_]/ { split($2, parts, "("); macros[parts[1]] }
/^WIDEN\(/ { names["multiply_add_" substr($1, 7) + 0] }
/^[a-z]/ {
    sub($1 == "typedef" ? ";.*" : " *[(=].*", "")
    names[$NF]
}
END { flush() }
