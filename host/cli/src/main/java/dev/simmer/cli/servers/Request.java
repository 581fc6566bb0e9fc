package dev.simmer.cli.servers;

import com.fasterxml.jackson.databind.ObjectMapper;

/**
 * What a server is asked. It comes as one line of JSON, and the answer ends with the connection.
 */
record Request(Action action, String job, String person) {
  static final ObjectMapper JSON = new ObjectMapper();

  enum Action {
    LIST,
    READ,
    FOLLOW,
    STOP,
    RELOAD
  }
}
