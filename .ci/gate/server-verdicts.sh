# Sourced by the scripts that check the verdicts of `grade-server`. They set $retrylab.
source "$(dirname "${BASH_SOURCE[0]}")/../grades.sh"

# Starts a grade in the background. EXPECTED is a pattern for the cases that were tried and did not pass, such as
# 'race duplicate, slow not-judged'. If $mentions is set, the report must also have that text.
expect() { # WHAT EXPECTED GRADE-ARGUMENTS…
    start check_verdict "$@"
}

check_verdict() {
    local report actual status=0 wanted_status=1
    report=$("$retrylab" grade-server --json "${@:3}") || status=$?
    actual=$(jq -r '[.cases[] | select(.result == "fail" or .result == "not-judged") | "\(.name) \(.cause // .result)"]
        | join(", ")' <<< "$report")
    [[ -n $actual ]] || wanted_status=0
    if [[ $actual != $2 || $status != "$wanted_status" || $report != *"${mentions:-}"* ]]; then
        printf 'FAIL  %s: expected "%s"%s, got "%s" and exit status %s\n%s\n' \
            "$1" "$2" "${mentions:+ and the words \"$mentions\"}" "$actual" "$status" "$report" >&2
        return 1
    fi
    echo "ok    $1: ${actual:-passes}"
}
