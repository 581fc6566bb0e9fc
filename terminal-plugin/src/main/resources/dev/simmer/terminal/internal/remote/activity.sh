# Tells a prompt from quiet work by the system calls in which a command's threads are asleep. It
# follows SyscallInspector.java, which explains the tables.

case $HOSTTYPE in
  x86_64)
    awaits=([0]=read [19]=read [275]=read [23]=select [270]=select [7]=poll [271]=poll
      [232]=epoll [281]=epoll [441]=epoll [35]=sleep [230]=sleep [219]=sleep)
    millis_argument=([7]=3 [232]=4 [281]=4) pointer_argument=([23]=5 [270]=5 [271]=3 [441]=4)
    ;;
  aarch64)
    awaits=([63]=read [65]=read [76]=read [72]=select [73]=poll [22]=epoll [441]=epoll
      [101]=sleep [115]=sleep [128]=sleep)
    millis_argument=([22]=4) pointer_argument=([72]=5 [73]=3 [441]=4)
    ;;
esac

is_canonical() {
  [[ $(stty -F "$terminal" -a) != *-icanon* ]]
}

# Reads $3 bytes at the address $2 of process $1. This shell opens the memory itself, because many
# systems allow that only to an ancestor.
read_memory() {
  { bytes=($(dd bs=1 skip=$(($2)) count="$3" <&9 | od -An -v -tu1)); } 9<"/proc/$1/mem" || bytes=()
}

# Puts the descriptors that `call`, of process $1, waits to read from into `awaited`.
find_awaited() {
  local i first=$((call[1])) second=$((call[2])) label descriptor events
  awaited=()
  case ${awaits[call[0]]} in
    read) awaited=("$first") ;;
    select)
      ((first > 0 && first <= 1024)) && read_memory "$1" "$second" $(((first + 7) / 8)) || return
      for ((i = 0; i < first; i++)); do
        ((bytes[i / 8] >> i % 8 & 1)) && awaited+=("$i")
      done
      ;;
    poll)
      ((second > 0 && second <= 1024)) && read_memory "$1" "$first" $((8 * second)) || return
      for ((i = 0; i < ${#bytes[@]}; i += 8)); do
        ((bytes[i + 4] & 1)) && awaited+=($((bytes[i] + 256 * bytes[i + 1])))
      done
      ;;
    epoll)
      while read -r label descriptor _ events _ && ((${#awaited[@]} < 1024)); do
        [[ $label == tfd: ]] && ((16#$events & 1)) && awaited+=("$descriptor")
      done <"/proc/$1/fdinfo/$first"
      ;;
  esac
}

has_timeout() {
  local millis=${millis_argument[call[0]]} pointer=${pointer_argument[call[0]]}
  [[ ${awaits[call[0]]} == sleep ]] || ((millis && !(call[millis] & 0x80000000) || pointer && call[pointer]))
}

# Sets `activity` to the name of one of the constants of Shell.Activity.
find_activity() {
  local pid thread descriptor listening= reading_only= timed= hidden= stopped=
  local -a call awaited bytes
  activity=UNKNOWN
  ((${#awaits[@]})) || return
  activity=WORKING
  find_all_members
  for pid in "${!members[@]}"; do
    read_stat "$pid" && [[ ${fields[0]} == T && ${fields[49]} == 2[12] ]] && stopped=1
    for thread in "/proc/$pid/task/"*; do
      call=()
      read -ra call <"$thread/syscall" || hidden=1
      [[ ${call[0]} == running ]] && return
      ((${#call[@]} > 6 && call[0] >= 0)) || continue
      has_timeout && timed=1
      find_awaited "$pid"
      for descriptor in "${awaited[@]/#//proc/$pid/fd/}"; do
        [[ $descriptor -ef $terminal || $descriptor -ef /dev/tty ]] || continue
        listening=1
        ((${#awaited[@]} == 1)) && reading_only=1
      done
    done
  done
  if [[ $listening ]] && is_canonical; then
    [[ $reading_only ]] && activity=READING || activity=LISTENING
  elif [[ $listening ]]; then
    [[ $timed ]] && activity=TAKING_KEYS || activity=READING
  elif [[ $stopped ]]; then
    activity=STOPPED
  elif [[ $hidden ]]; then
    activity=UNKNOWN
  fi
}
