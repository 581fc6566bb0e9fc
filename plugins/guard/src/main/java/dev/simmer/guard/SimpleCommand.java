package dev.simmer.guard;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * A program and its arguments, with quotes removed, and without assignments and redirections. An
 * expansion stands as it was written.
 */
record SimpleCommand(List<String> words, StandardInput input) {
  SimpleCommand(List<String> words) {
    this(words, new StandardInput());
  }

  List<String> arguments() {
    return words.subList(1, words.size());
  }

  /** The command that starts at a later word, and reads the same input. */
  SimpleCommand from(int word) {
    return new SimpleCommand(words.subList(word, words.size()), input);
  }

  /** The same command without the words from {@code start} up to {@code end}. */
  SimpleCommand without(int start, int end) {
    List<String> rest = new ArrayList<>(words);
    rest.subList(start, end).clear();
    return new SimpleCommand(rest, input);
  }

  /** Gives {@code reader} what this command writes to a pipe, where the script spells that out. */
  void pipeTo(SimpleCommand reader) {
    switch (program()) {
      case "cat" -> reader.input.inherit(input);
      case "echo", "printf" -> {
        List<String> texts = arguments().stream().dropWhile(word -> word.startsWith("-")).toList();
        String printed = String.join(program().equals("echo") ? " " : "\n", texts);
        StandardInput pipe = new StandardInput();
        pipe.set(new StringBuilder(AnsiCQuoting.decode(printed)));
        reader.input.inherit(pipe);
      }
      default -> {}
    }
  }

  /** The program's name without its directory. */
  String program() {
    return words.get(0).substring(words.get(0).lastIndexOf('/') + 1);
  }

  SimpleCommand withoutDirectory() {
    List<String> bare = new ArrayList<>(words);
    bare.set(0, program());
    return new SimpleCommand(bare, input);
  }

  /** What patterns see. A name with a space is quoted, so it cannot pass for two words. */
  String text() {
    String name = words.get(0);
    String text = String.join(" ", words);
    return name.contains(" ") ? "'" + name + "'" + text.substring(name.length()) : text;
  }

  /** The positions in {@link #text} of the spaces that are part of an argument. */
  BitSet spacesInsideArguments() {
    BitSet spaces = new BitSet();
    int start = new SimpleCommand(words.subList(0, 1)).text().length() + 1;
    for (String word : arguments()) {
      for (int at = word.indexOf(' '); at >= 0; at = word.indexOf(' ', at + 1)) {
        spaces.set(start + at);
      }
      start += word.length() + 1;
    }
    return spaces;
  }
}
