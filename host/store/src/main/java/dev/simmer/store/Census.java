package dev.simmer.store;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * The hosts of an application at one moment.
 *
 * @param living the names of the hosts that are alive, or may yet return, by their ids
 * @param gone the others that still have a row
 */
record Census(Map<Long, String> living, Set<Long> gone) {
  /** Returns the values that a row's host has if the row is vacant. */
  Set<Long> vacancies() {
    Set<Long> ids = new HashSet<>(gone);
    ids.add(Identity.NO_HOST);
    return ids;
  }
}
