# The far end of one connection. It passes a host's requests on to the keepers of its commands, and
# their answers and output back. It keeps no state, so any later connection can take its place.
#
# A request is a line, "LENGTHS NUMBER VERB ID TOKEN ARGUMENTS...", and then texts of those lengths
# for `printf %b`. Each may be repeated. TOKEN names the one host that holds the command ID.
# The host gets only lines, with any bytes in Base64:
#   reply NUMBER WORDS...               the answer to a request
#   state ID CODE FINISHED SPOILED      how a command stands; see RemoteShell.java
#   news ID [STREAM]                    there may be output to read
#   gone ID TOKEN                       the command is not here, or another host holds it

for program in base64 dd mkfifo od script setsid stty tail; do
  type -P $program >/dev/null || { echo "It lacks $program, of coreutils or util-linux." >&2; exit 127; }
done
[[ -r /proc/self/stat ]] || { echo "It lacks Linux's /proc." >&2; exit 127; }
for temporary in "$TMPDIR" /tmp /dev/shm; do
  [[ $temporary == /* && -d $temporary && -w $temporary ]] && break
done

# The host puts these back for each command, because they cannot stay as they are in these scripts.
facts=$(
  for name in PWD HOME SHELL LANG LC_CTYPE LC_ALL BASH_ENV POSIXLY_CORRECT; do
    [[ ${!name} ]] && printf '%s=%s\0' $name "${!name}"
  done | base64 -w0
)
unset BASH_ENV POSIXLY_CORRECT COLUMNS LINES
export -n SHELLOPTS BASHOPTS
export LC_ALL=C
cd /
exec 2>/dev/null
trap '' PIPE

nap() {
  sleep "$1"
}

# Answers request $1 with the stream at $2, from offset $3 to the end of that segment.
send_output() {
  local offset=$3 ended=0 first=0 length=
  [[ -e $2.ended ]] && ended=1 && read -r length <"$2.ended"
  read -r first <"$2.first"
  ((offset < first * segment_bytes)) && offset=$((first * segment_bytes))
  printf 'reply %s output %s %s ' "$1" $offset $ended
  if [[ $offset == "$length" ]]; then
    : # Nothing is left to read.
  elif ((offset % segment_bytes)); then
    tail -c +$((offset % segment_bytes + 1)) "$2.$((offset / segment_bytes))" | base64 -w0
  else
    base64 -w0 "$2.$((offset / segment_bytes))"
  fi
  echo
}

# Only this process writes to the host, so that lines never mix.
speak() {
  local kind number path offset
  # Keepers write to this pipe through /proc, where descriptor 0 changes with each redirection.
  exec 5<&0
  printf '\nsimmer-ready %s %s\n' "$listener" "$facts"
  while read -r kind number path offset; do
    if [[ $kind == read ]]; then
      send_output "$number" "$temporary/.simmer-$path" "$offset"
    else
      echo "$kind $number${path:+ $path}${offset:+ $offset}"
    fi || exit
  done
}

has_keeper() {
  [[ -O $directory ]] && read -r keeper <"$directory/keeper" && is_alive "$keeper"
}

# Removes what a keeper that was killed has left behind.
clear_away() {
  local mark=SIMMER_JOB_$id leader=
  local -a members
  [[ -O $directory ]] || return
  end_members
  rm -rf -- "$directory"
}

# Starts a keeper of the kind $1, unless there is one. It fails if a command has already run here.
prepare() {
  has_keeper && return
  [[ -e $directory/script ]] && return 1
  clear_away
  mkdir -m 700 -- "$directory" || return
  mkfifo -- "$directory"/{requests,ready,released,finished,nap,feed,input,out,err} || return
  echo "$token $relay" >"$directory/holder"
  {
    (
      trap - INT QUIT PIPE
      export SIMMER_OWN_SCRIPT=$keeper_script "SIMMER_JOB_${id}_KEEPER=1"
      exec setsid "$BASH" --norc -p -c 'eval "$SIMMER_OWN_SCRIPT"' "$BASH" "$id" "$directory" "$1"
    ) </dev/null >/dev/null 4>&- &
  } 3<>"$directory/requests"
  identify $! && echo "$identity" >"$directory/keeper"
}

# The script is stored last, since it shows that the command may have run.
store_command() {
  [[ -e $directory/script ]] && return
  printf %b "${texts[0]}" >"$directory/cwd" &&
    printf 'exec 63<%q/script; : >%q/set-up\n%b' "$directory" "$directory" "${texts[1]}" >"$directory/set-up" &&
    printf %b "${texts[2]}" >"$directory/script" && return
  rm -f -- "$directory/script"
  false
}

# Succeeds if this host holds the command, and has the command's news sent through this connection.
hold() {
  local holder through
  read -r holder through <"$directory/holder"
  [[ $holder == "$token" || $verb == adopt ]] || return
  [[ $holder == "$token" && $through == "$relay" ]] && return
  echo "$token $relay" >"$directory/holder"
  echo "news $id" >&4
}

pass_on() {
  # Opened for reading too, the pipe cannot block if the keeper has just ended.
  echo "  $relay $number $verb $*" 1<>"$directory/requests"
}

serve() {
  case $verb in
    ping) echo "reply $number done" >&4; return ;;
    prepare) prepare "$1"; echo "reply $number done" >&4; return ;;
    start)
      # $3 is 0 once the host can no longer tell a command that never ran from one that has expired.
      if (($3)) && [[ ! -e $directory/script ]] && ! { prepare "$2" && store_command; }; then
        echo "reply $number failed $(echo "$temporary is full, or cannot be written to." | base64 -w0)" >&4
        return
      fi
      ;;
  esac
  if ! has_keeper; then
    echo "gone $id $token" >&4
    [[ -O $directory ]] && clear_away 4>&- </dev/null >/dev/null &
    return
  fi
  hold || { echo "gone $id $token" >&4; return; }
  case $verb in
    read)
      echo "$2" >"$directory/$1.read"
      echo "read $number $id/$1 $2" >&4
      ;;
    write)
      [[ -e $directory/$1 ]] || printf %s "${texts[0]}" >"$directory/$1" ||
        { : >"$directory/$1"; echo "reply $number closed" >&4; return; }
      pass_on "$1"
      ;;
    detach) echo - >"$directory/holder"; echo "reply $number done" >&4 ;;
    *) pass_on "$@" ;;
  esac
}

# The host's last relay could yet receive a request that is about to be repeated, long after it is done.
trap exit TERM
if is_alive "$predecessor"; then
  kill "${predecessor%:*}"
  for round in {1..50}; do is_alive "$predecessor" && nap 0.02; done
fi

identify $$ && listener=$identity
exec 4> >(speak)
identify $! && relay=$identity
exec >/dev/null

# The host pings, so silence means that it has gone without the connection being closed.
while read -t $((lease / 100)) -r lengths number verb id token arguments; do
  texts=()
  for length in ${lengths//[,-]/ }; do
    read -t 300 -rN "$length" text || exit
    texts+=("$text")
  done
  directory=$temporary/.simmer-$id
  serve $arguments
done
