# Runs one command on a remote, and outlives the connections through which hosts reach it. It starts
# before its command is known, and ends when a host closes it or none has held it for too long.
#
# $1 is the command's id, $2 its directory, and $3 "terminal" or "pipes". Times are in hundredths of a
# second. Descriptor 3 brings requests, from relay.sh and from the keeper's own children.

id=$1 directory=$2 kind=$3
mark=SIMMER_JOB_$id=
unset "SIMMER_JOB_${id}_KEEPER"
cd "$directory" || exit
exec 4<>ready 5<>released 6<>finished 7<>nap 8<>feed

nap() {
  read -t "$1" -u 7
}

read_clock() {
  read -r now _ </proc/uptime
  now=$((10#${now/./}))
}

# Runs leader.sh, whose command waits in the start-up file until it is released.
lead() {
  # Unlike signals that are ignored, these are not inherited by the command.
  trap : HUP INT QUIT TERM
  exec 4>&- 5>&- 6>&- 7>&- 8>&-
  local -a line=(-c 'eval "$SIMMER_OWN_SCRIPT"' "$BASH" "$directory/start-up" 63 "$directory" "$id")
  export SIMMER_OWN_SCRIPT=$leader_script
  if [[ $kind == terminal ]]; then
    printf -v line '%q ' env BASH_SOURCE= SHLVL=0 "${mark}1" "$BASH" --norc -p -m "${line[@]}"
    # At a lower level, a bash that sshd has started would read ~/.bashrc.
    SHELL=$BASH SHLVL=9 script -qc "exec ${line[0]}" /dev/null <input >out 2>errors
  else
    setsid env BASH_SOURCE= SHLVL=0 "${mark}1" "$BASH" --norc -p "${line[@]}" <input >out 2>err
  fi
  echo '  ended 137' >&3
  echo 1<>ready
}

report_state() {
  tell "$1" state "$id" "${code:--}" "${finished:-0}" "${spoiled:-0}"
}

report_to_holder() {
  read -r _ relay <holder
  report_state "$relay"
}

start() {
  local cwd
  [[ $outcome ]] && return
  IFS= read -rd '' cwd <cwd
  if [[ $code ]]; then
    outcome="failed $(head -c 1000 errors | base64 -w0)"
  elif [[ ! -d $cwd/. ]]; then
    outcome=no-directory
  else
    outcome=started patience=$1
    echo >&5
  fi
}

has_processes() {
  any_member_lives || find_all_members && return
  # A process that forked and ended during the search would have hidden its child from it.
  read_moment
  [[ ! $moment || $moment != "$last_search" ]] && find_all_members
}

finish() {
  finished=1
  echo >&6
}

ended() {
  local pause
  [[ $code ]] && return
  code=$1
  # A process may outlive bash for a moment without being a leftover, as in `> >(tee log)`.
  for pause in 0.005 0.01 0.02 0.04 0.08; do
    has_processes || { finish; break; }
    nap $pause
  done
  report_to_holder
}

close() {
  local round
  [[ $finished ]] || end_members
  finish
  echo >&8
  # The children end by themselves, and so leave no zombies in a container that has no init.
  for round in {1..50}; do
    kill -0 "${children[@]}" || break
    nap 0.02
    ((round == 10)) && is_alive "$leader" && kill -KILL "${leader%:*}"
  done
  cd /
  rm -rf -- "$directory"
  kill -KILL 0
}

# Runs at least twice a second.
look_around() {
  [[ -e holder ]] || close
  if [[ $finished && $kind == pipes && ! $marked && ! (-e out.ended && -e err.ended) ]]; then
    # A process that has escaped holds a pipe open, so the marker must stand in for its end.
    marked=1
    for stream in out err; do printf '\1%s000' "$id" 1<>$stream & done
  fi
  if [[ $code && ! $finished ]] && ! has_processes; then
    finish
    report_to_holder
  fi
  # A spare has no lease, and counts as held for as long as its connection lasts.
  if is_held && { [[ ! $outcome ]] || ((now - heard_at < lease)); }; then
    alone_since=
    return
  fi
  ((now - ${alone_since:=$now} >= patience)) && close
  if [[ $deadline && ! $code ]] && ((now >= deadline)); then
    deadline= overdue=1
    end_members
  fi
}

# $1 is the relay that has passed the request on, $2 the request's number, and $3 its verb.
serve() {
  local answer=done
  # A connection that keeps dropping may be down at every look, although its host is in touch.
  heard_at=$now alone_since=
  case $3 in
    hold) report_state "$1"; return ;;
    start) start "$4"; answer=$outcome ;;
    adopt)
      patience=$4
      answer="adopted ${overdue:-0} ${input_ended:-0} $(stty -F "$terminal" size)"
      report_state "$1"
      ;;
    deadline) deadline=$((now + $4)) ;;
    write)
      [[ $input_ended ]] || { echo "$1 $2 $4" >&8; return; }
      answer=closed
      ;;
    end-input) input_ended=1; echo >&8 ;;
    resize) stty -F "$terminal" cols "$4" rows "$5" ;;
    canonical) is_canonical && answer=true || answer=false ;;
    activity) find_activity; answer=$activity ;;
    stop) outcome=${outcome:-started}; end_members ;;
    close) tell "$1" reply "$2" done; close ;;
  esac
  tell "$1" reply "$2" "$answer"
}

printf 'read -r _ <%q/released && . %q/set-up || exit 126\n' "$directory" "$directory" >start-up
read_moment
last_search=("${moment[@]}") search_before_last=("${moment[@]}")
lead &
children=($!)
trap '' HUP INT QUIT TERM PIPE
feed >input &
children+=($!)
record out <out &
children+=($!)
if [[ $kind == pipes ]]; then
  record err <err &
  children+=($!)
fi

read -r leader <&4
identify "$leader" && leader=$identity || leader= code=126
echo "$leader" >leader
find_all_members
terminal=/proc/${leader%:*}/fd/0 looked_at=0
# A host may have taken this spare just as its connection was cut, and be on its way back.
patience=500

while :; do
  # A read that times out can lose a byte, so each request starts with two spaces.
  request=()
  read -t 0.5 -N 1 -u 3 _ && read -ra request -u 3
  read_clock
  case ${request[0]} in
    ended) ended "${request[1]}" ;;
    spoiled) spoiled=1 ;;
    ?*) serve "${request[@]}" ;;
  esac
  if ((now - looked_at >= 40)); then
    looked_at=$now
    look_around
  fi
done
