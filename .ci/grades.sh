# Sourced by the scripts that check a grader's verdicts, once they have set $retrylab.
# Checks mostly wait, so up to $at_once of them run side by side until `finish`.

# A version manager's shim takes ten times as long to start as Python does, and Python is started thousands of times.
if python=$(python3 -c 'import sys; print(sys.executable)' 2> /dev/null) && [[ $python != "$(command -v python3)" ]]; then
    PATH=${python%/*}:$PATH
fi

checks=()
at_once=20
# Bash forgets the status of an old job, so each check that passes adds a line to this file.
passes=$(mktemp)

start() { # COMMAND…
    while (($(jobs -rp | wc -l) >= at_once)); do sleep 0.1; done
    { ("$@"); echo >> "$passes"; } &
    checks+=($!)
}

finish() {
    local started=${#checks[@]} passed
    wait "${checks[@]}" 2> /dev/null || true
    passed=$(wc -l < "$passes")
    rm "$passes"
    checks=()
    ((passed == started))
}

same() { # WHAT EXPECTED ACTUAL
    if [[ $2 != "$3" ]]; then
        echo "FAIL  $1: expected '$2', got '$3'" >&2
        return 1
    fi
    echo "ok    $1: $3"
}

# The exit status, and CASE:CAUSE for each case that fails or is not judged.
verdict() { # GRADE-ARGUMENTS…
    local report status=0
    # In an empty environment, no library can find a real credential, address or proxy.
    report=$(env -i PATH="$PATH" "$retrylab" grade --json --timeout 2min "$@") || status=$?
    jq -r --arg status $status '[$status] + [.cases[] | select(.result | IN("fail", "not-judged"))
        | "\(.name):\(.cause // .result)"] | join(" ")' <<< "$report"
}

check_verdict() { same "${*:2}" "$1" "$(verdict "${@:2}")"; }

expect() { # VERDICT GRADE-ARGUMENTS…
    start check_verdict "$@"
}
