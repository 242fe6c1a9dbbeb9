# Tab for kingest in fish. The program works out the answers.

function __kingest_answers
    set -l program (string replace -r '^~/' $HOME/ -- (commandline -opc)[1])
    set -l answers ($program __complete -- (commandline -pc | string collect) 2>/dev/null)
    string join \n -- $answers[2..-1]
    switch "$answers[1]"
        case files
            complete -C "__kingest_any_path "(commandline -tc)
        case folders
            complete -C "__kingest_any_path "(commandline -tc) | string match '*/'
    end
end

complete -c kingest -f -a '(__kingest_answers)'
