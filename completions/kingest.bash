# shellcheck shell=bash
# Tab for kingest in bash. The program works out the answers, already quoted.

_kingest() {
    local paths
    {
        read -r paths
        mapfile -t COMPREPLY
    } < <("${1/#\~\//$HOME/}" __complete -- "${COMP_LINE:0:COMP_POINT}" "$2" 2>/dev/null)
    case $paths in
    files) compopt -o default ;;
    folders) compopt -o dirnames ;;
    esac
    [[ ${COMPREPLY[0]-} != *[=/] ]] || compopt -o nospace
}

complete -F _kingest kingest
