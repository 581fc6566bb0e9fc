package dev.simmer.host.internal.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Names the kinds to which a job belongs, from the widest to the narrowest: all jobs, then its tool
 * or else its program, and then the program with its subcommand.
 *
 * <p>A name is a hash that is too short to give back what was hashed. The kinds of a command are
 * its user's own, so that nobody can find out how long another's commands take.
 */
final class JobKinds {
  private static final String ALL = "all";

  /** The kinds of a wait for a person's answer. */
  static final List<String> APPROVAL = List.of(ALL, "approval");

  private static final int HASH_MASK = (1 << 24) - 1;
  private static final int CHARS_READ = 2000;
  private static final Splitter COMMANDS = Splitter.on(CharMatcher.anyOf(";&|\n()"));
  private static final Splitter WORDS =
      Splitter.on(CharMatcher.whitespace().or(CharMatcher.anyOf("'\""))).omitEmptyStrings();

  /** These prepare for the work, which is in a later command. */
  private static final Set<String> PREPARATIONS =
      Set.of("#", ".", "cd", "echo", "export", "mkdir", "pushd", "set", "source");

  /** These words are no program: assignments, options, numbers, and programs that run another. */
  private static final Pattern PASSED_OVER =
      Pattern.compile(
          "\\w+=.*|-.*|[\\d.]+[smhd]?"
              + "|(.*/)?(bash|env|exec|nice|node|nohup|npx|python[\\d.]*|sh|sudo|time|timeout)");

  private static final Pattern SUBCOMMAND = Pattern.compile("[a-z][a-z:_-]{0,29}");

  private JobKinds() {}

  /** {@code command} and {@code user} are empty if the job has none. */
  static List<String> of(String tool, String command, String user) {
    List<String> words = programAndArguments(command);
    if (words.isEmpty()) {
      return List.of(ALL, hash(tool));
    }
    String program = user + '\0' + words.get(0).substring(words.get(0).lastIndexOf('/') + 1);
    return words.stream()
        .skip(1)
        .filter(word -> !word.startsWith("-"))
        .findFirst()
        .filter(SUBCOMMAND.asMatchPredicate())
        .map(subcommand -> List.of(ALL, hash(program), hash(program + '\0' + subcommand)))
        .orElse(List.of(ALL, hash(program)));
  }

  private static List<String> programAndArguments(String command) {
    return COMMANDS
        .splitToStream(Ascii.truncate(command, CHARS_READ, ""))
        .map(WORDS::splitToList)
        .filter(words -> !words.isEmpty() && !PREPARATIONS.contains(words.get(0)))
        .map(words -> words.stream().dropWhile(PASSED_OVER.asMatchPredicate()).toList())
        .filter(words -> !words.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  private static String hash(String name) {
    int hash = Hashing.farmHashFingerprint64().hashString(name, UTF_8).asInt();
    return Integer.toHexString(hash & HASH_MASK);
  }
}
