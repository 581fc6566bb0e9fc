package dev.simmer.host.internal.output.masking;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/**
 * An Aho-Corasick automaton over the secrets' bytes: one step a byte, however many secrets there
 * are. Each state stands for the longest suffix of the input so far that is a prefix of some
 * secret.
 */
final class SecretTrie {
  static final int START = 0;

  private final int[] fromStart = new int[256];
  private final byte[] label;
  private final int[] firstChild;
  private final int[] nextSibling;
  private final int[] fallback;
  private final int[] matched;
  private final int[] undecided;

  SecretTrie(List<String> secrets) {
    List<byte[]> words = secrets.stream().map(secret -> secret.getBytes(UTF_8)).toList();
    int capacity = 1 + words.stream().mapToInt(word -> word.length).sum();
    label = new byte[capacity];
    firstChild = new int[capacity];
    nextSibling = new int[capacity];
    fallback = new int[capacity];
    matched = new int[capacity];
    undecided = new int[capacity];
    insert(words);
    linkFallbacks();
  }

  int next(int state, byte input) {
    for (int from = state; from != START; from = fallback[from]) {
      int child = child(from, input);
      if (child != START) {
        return child;
      }
    }
    return fromStart[input & 0xff];
  }

  /** The length of the longest secret that ends in this state, or 0. */
  int matched(int state) {
    return matched[state];
  }

  /** How many of the latest bytes more input could still make into a secret. */
  int undecided(int state) {
    return undecided[state];
  }

  private int child(int state, byte input) {
    int child = firstChild[state];
    while (child != START && label[child] != input) {
      child = nextSibling[child];
    }
    return child;
  }

  private void insert(List<byte[]> words) {
    int states = 1;
    for (byte[] word : words) {
      int state = START;
      for (int depth = 0; depth < word.length; depth++) {
        undecided[state] = depth;
        int child = child(state, word[depth]);
        if (child == START) {
          child = states++;
          label[child] = word[depth];
          nextSibling[child] = firstChild[state];
          firstChild[state] = child;
        }
        state = child;
      }
      matched[state] = word.length;
    }
  }

  private void linkFallbacks() {
    Queue<Integer> shallowestFirst = new ArrayDeque<>(List.of(START));
    while (!shallowestFirst.isEmpty()) {
      int parent = shallowestFirst.remove();
      for (int child = firstChild[parent]; child != START; child = nextSibling[child]) {
        if (parent == START) {
          fromStart[label[child] & 0xff] = child;
        } else {
          fallback[child] = next(fallback[parent], label[child]);
        }
        matched[child] = Math.max(matched[child], matched[fallback[child]]);
        undecided[child] = Math.max(undecided[child], undecided[fallback[child]]);
        shallowestFirst.add(child);
      }
    }
  }
}
