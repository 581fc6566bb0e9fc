# The keeper's children, which copy the command's output to files and its input from files.

# Succeeds if a connected host holds the command, and puts its relay's identity into `relay`.
is_held() {
  read -r _ relay <holder && is_alive "$relay"
}

announce() {
  read -r _ relay <holder
  tell "$relay" news "$id" "$1"
}

# Makes the command wait, rather than lose output, while segment $2 of stream $1 is too far ahead of
# the host. A host that is connected is kept close, so that a stop finds little left to read.
await_room() {
  local offset ahead
  while :; do
    offset=0
    read -r offset <"$1.read"
    ahead=$(($2 - offset / segment_bytes))
    ((ahead < 8)) || { ((ahead < kept_segments)) && ! is_held; } && return
    nap 0.03
  done
}

# Copies its input to the segments of stream $1, which are the files $1.0, $1.1 and so on. The latest
# are kept even once they have been read, because a host that adopts the command reads them again.
record() {
  segment=0 size=0 copies=0
  trap "echo \$((segment * segment_bytes + size)) >$1.ended; announce $1" EXIT
  exec >"$1.0"
  while :; do
    before=$size
    if ! dd bs=$((segment_bytes - size)) count=1; then
      [[ -e holder ]] || exit
      echo '  spoiled' >&3
      nap 1
      before=-1
    fi
    read -r _ size <"/proc/$BASHPID/fdinfo/1"
    ((size == before)) && exit
    announce "$1"
    if ((size == segment_bytes)); then
      size=0
      await_room "$1" $((++segment))
      if ((segment >= kept_segments)); then
        echo $((segment - kept_segments + 1)) >"$1.first"
        rm "$1.$((segment - kept_segments))"
      fi
      exec >"$1.$segment" || exit
    elif ((++copies > 2 && size - before < 16384)); then
      # A command that prints a little at a time would otherwise cost a process for each line.
      nap 0.02
    fi
  done
}

# While script(1) waits for room in the terminal's input, it copies no output. So it gets no more than
# surely fits until the command has read that.
await_reader() {
  while read -t 0 <"$terminal"; do
    ((unread < 4000)) && return
    nap 0.02
  done
  unread=0
}

# Writes each file that it is told of to the command's input. It empties the file, so that a request
# which is repeated after a reconnection writes nothing.
feed() {
  local relay number file data outcome=sent unread=0
  while read -r relay number file <&8 && [[ $file ]]; do
    if [[ -s $file ]]; then
      IFS= read -rd '' data <"$file"
      : >"$file"
      if [[ $kind == terminal ]]; then
        read -r leader <leader
        terminal=/proc/${leader%:*}/fd/0
        await_reader
        ((unread += ${#data}))
      fi
      printf %b "$data" || outcome=closed
    fi
    tell "$relay" reply "$number" "$outcome"
  done
}
