#compdef kingest
# Tab for kingest in zsh. The program works out the answers.

_kingest() {
    local line="${words[1,CURRENT-1]} $QIPREFIX$PREFIX" program=${(Q)words[1]} answer result=1
    local -a answers whole open
    answers=("${(@f)$(${program/#\~\//$HOME/} __complete -- "$line" 2>/dev/null)}")
    for answer in "${(@)answers[2,-1]}"; do
        answer=${${${answer//\\/\\\\}//:/\\:}%$'\t'}
        [[ $answer == *= ]] && open+=("$answer") || whole+=("${answer/$'\t'/:}")
    done
    _describe kingest whole -- open -S '' && result=0
    [[ $PREFIX == --*=* ]] && compset -P 1 '*='
    case $answers[1] in
    files) _files && result=0 ;;
    folders) _files -/ && result=0 ;;
    esac
    return result
}

# From a folder of fpath this file is the function itself; otherwise it is being sourced.
if [[ $funcstack[1] == _kingest ]]; then
    _kingest "$@"
else
    compdef _kingest kingest
fi
