# Bash completion for clsweep. The build adds one function for each command.

_clsweep_offer() {
    local word=${COMP_WORDS[COMP_CWORD]} before=''
    if [[ $word == *,* ]]; then
        before=${word%,*},
    fi
    mapfile -t COMPREPLY < <(compgen -P "$before" -W "$1" -- "${word##*,}")
}

_clsweep_offer_files() {
    compopt -o default 2>/dev/null
    COMPREPLY=()
}

_clsweep_complete() {
    local command=${COMP_WORDS[0]##*/}
    if [[ $command == clsweep ]] && ((COMP_CWORD > 1)); then
        command+=-${COMP_WORDS[1]}
    fi
    if declare -F -- "_${command//-/_}" >/dev/null; then
        "_${command//-/_}"
    fi
}
