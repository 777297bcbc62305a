#compdef judge
# Completion of judge for zsh. The candidates come from the program itself.

_judge() {
    local -a answer candidates
    local program=${(Q)words[1]}

    answer=("${(@f)$(${program/#\~/$HOME} __complete "${(@Q)words[2,CURRENT]}" 2>/dev/null)}")
    compset -P 1 '--[^=]#='

    case $answer[1] in
    words)
        candidates=(${${answer[2,-1]//:/\\:}/$'\t'/:})
        _describe judge candidates
        ;;
    files)
        _files -g "$answer[2]"
        ;;
    folders)
        _files -/
        ;;
    *)
        return 1
        ;;
    esac
}

# Either loaded from fpath, or sourced.
if [[ $funcstack[1] == _judge ]]; then
    _judge "$@"
else
    compdef _judge judge
fi
