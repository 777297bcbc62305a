# Completion of judge for bash. The candidates come from the program itself.
# shellcheck shell=bash

_judge() {
    local line=${COMP_LINE:0:COMP_POINT} current=$2
    local -a words answer

    # COMP_WORDS is also split at "=" and ":". The added x keeps an empty last word.
    # shellcheck disable=SC2162  # a backslash keeps a space inside its word
    read -a words <<<"${line}x"
    words[${#words[@]} - 1]=${words[${#words[@]} - 1]%x}

    COMPREPLY=()
    while IFS=$'\t' read -r line _; do
        answer+=("$line")
    done < <("${words[0]/#\~/$HOME}" __complete "${words[@]:1}" 2>/dev/null)

    case ${answer[0]-} in
    words)
        COMPREPLY=("${answer[@]:1}")
        ;;
    files | folders)
        compopt -o filenames 2>/dev/null
        while IFS= read -r line; do
            COMPREPLY+=("$line")
        done < <(
            compgen -d -- "$current"
            [[ ${answer[0]} == files ]] && compgen -f -X "!${answer[1]}" -- "$current"
        )
        ;;
    esac
    return 0
}

complete -F _judge judge
