# Descriptor 3 takes requests to the keeper. $3 is the command's directory, and $4 its id.

# Ctrl-S must not freeze the output, and a backspace must erase a whole character.
[[ -t 0 ]] && stty echo -ixon iutf8 cols 120 rows 40
# The command must not get the locale in which Simmer's own scripts run.
export -n LC_ALL
echo $$ >"$3/ready"

finished=$3/finished marker=$4

# Once the keeper has found no process left, a marker tells the host that it has all of the output.
# The end of the stream would tell it too, but script(1) takes 10 ms to exit.
report() {
  echo "  ended $1" >&3
  read -r <"$finished"
  [[ -t 0 ]] && printf '\1%s000' "$marker"
}
