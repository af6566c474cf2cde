# Turns the text of --help into a manual page. Takes name, summary, version and others.

function escaped(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    return "\\&" text
}

# Tables and examples keep their lines; the rest is filled.
function verbatim(on) {
    if (on != is_verbatim)
        print on ? ".nf" : ".fi"
    is_verbatim = on
}

function begin(title) {
    verbatim(0)
    print ".SH " (section = title)
}

BEGIN {
    printf ".TH %s 1 \"\" \"eigentrack %s\"\n.nh\n.ad l\n", toupper(name), version
    begin("NAME")
    print name " \\- " summary
    begin("SYNOPSIS")
}

/^[A-Z][a-z]+:$/ && !/^Usage/ {
    begin(toupper(substr($0, 1, length - 1)))
    next
}

/^$/ {
    if (section == "SYNOPSIS")
        begin("DESCRIPTION")
    else
        print ".PP"
    next
}

section == "SYNOPSIS" || section == "EXAMPLES" {
    sub(/^(Usage:)? */, "")
    verbatim(1)
    if ($0 != "")
        print escaped($0)
    next
}

section == "OPTIONS" {
    if (match($0, /^  (-., |    )--[^ ]+( [^ ]+)?/)) {
        option = substr($0, 1, RLENGTH)
        $0 = substr($0, RLENGTH + 1)
        sub(/^ +/, "", option)
        print ".TP\n\\fB" escaped(option) "\\fR"
    }
    sub(/^ +/, "")
    if ($0 != "")
        print escaped($0)
    next
}

{
    verbatim(/^  /)
    print escaped($0)
}

END {
    if (others != "") {
        begin("SEE ALSO")
        print others
    }
}
