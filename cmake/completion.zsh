# Hands over to the function of the command being typed.
local command=${words[1]:t}
if [[ $command == clsweep ]]; then
    if ((CURRENT == 2)); then
        _clsweep_commands
        return
    fi
    command+=-$words[2]
    shift words
    ((CURRENT--))
fi
(($+functions[_${command//-/_}])) && _${command//-/_}
