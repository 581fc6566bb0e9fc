package dev.simmer.terminal.internal.engine;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.sdk.Job;
import dev.simmer.terminal.internal.engine.Shell.Activity;
import dev.simmer.terminal.internal.screen.TerminalProtocol;
import dev.simmer.terminal.internal.screen.TerminalSize;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The terminal of a running command. It answers the command's queries and notices its prompts. */
public final class Terminal {
  private static final Logger LOG = LoggerFactory.getLogger(Terminal.class);

  /** Matches a last line that is surely a prompt. It is used when the system cannot tell. */
  private static final Pattern PROMPT =
      Pattern.compile("(?i)(\\?|>|[$#] |[\\[(]y(es)?/no?\\S*[\\])]:?|pass(word|phrase).*:) *$");

  /** Matches the hint with which a test runner in watch mode ends each run. */
  private static final Pattern KEY_HINT =
      Pattern.compile("(?i)\\bpress (any key|enter|return|space|[a-z]) to ");

  /** Matches a field to fill in, with or without a default, as in {@code npm init}. */
  private static final Pattern FIELD = Pattern.compile("\\w: (\\([^()]*\\) )?$");

  private static final String STOPPED_NOTE =
      "[The terminal has stopped a program that used it from the background, as happens under timeout in a script. Input will not help. Kill this job, and use timeout --foreground or </dev/null.]";

  private final Job job;
  private final AtomicBoolean hasExplainedStop = new AtomicBoolean();
  private final Shell shell;
  private final TerminalProtocol output;
  private final InputQueue input;
  private final PromptDetector prompts;
  private volatile boolean seesPrompts = true;

  @GuardedBy("this")
  private boolean hasWarned;

  Terminal(Shell shell, TerminalProtocol output, InputQueue input, Job job) {
    this.job = job;
    this.shell = shell;
    this.output = output;
    this.input = input;
    prompts = new PromptDetector(this::isBlocked, job::waitingForInput, Threads.nowMillis());
  }

  /** Answers queries and watches for a prompt. Returns the milliseconds until it is due again. */
  public int attend() {
    answerQueries();
    return prompts.update(output.bytesSeen(), Threads.nowMillis());
  }

  private synchronized void answerQueries() {
    byte[] replies = output.takeReplies();
    try {
      if (replies != null) {
        input.add(replies);
      }
    } catch (IOException e) {
      if (!hasWarned) {
        LOG.warn("A command's query to its terminal got no answer: {}", e.getMessage());
      }
      hasWarned = true;
    }
  }

  void inputSent() {
    prompts.inputSent(Threads.nowMillis());
  }

  /** Returns false if, at the last look, a prompt could not be told from other quiet. */
  public boolean seesPrompts() {
    return seesPrompts;
  }

  public boolean isFullScreen() {
    return output.isFullScreen();
  }

  public boolean takesPastes() {
    return output.takesPastes();
  }

  public boolean usesApplicationKeys() {
    return output.usesApplicationKeys();
  }

  public TerminalSize size() {
    return output.size();
  }

  void resize(TerminalSize size) throws IOException {
    output.resized(size);
    shell.resize(size);
  }

  private boolean isBlocked() {
    if (input.pendingBytes() > 0) {
      return false;
    }
    Activity activity = shell.activity();
    seesPrompts = activity == Activity.READING || activity == Activity.WORKING;
    if (activity == Activity.STOPPED) {
      explainStop();
    }
    return switch (activity) {
      case READING, STOPPED -> true;
      case WORKING -> false;
      // A server with keyboard shortcuts also listens, but it finishes its lines.
      case LISTENING -> !output.lastLine().isBlank();
      // A test runner takes keys while its tests run. An editor or a REPL says so through its
      // modes.
      case TAKING_KEYS ->
          output.expectsTyping()
              || output.lastLine().contains("?")
              || endsLikePrompt()
              || asksForKeys();
      case UNKNOWN -> endsLikePrompt() || (asksForKeys() && !shell.isCanonical());
    };
  }

  private boolean endsLikePrompt() {
    return PROMPT.matcher(output.lastLine()).find();
  }

  private boolean asksForKeys() {
    return KEY_HINT.matcher(output.lastLineWithText()).find()
        || FIELD.matcher(output.lastLine()).find();
  }

  private void explainStop() {
    if (!hasExplainedStop.getAndSet(true)) {
      job.println(STOPPED_NOTE);
    }
  }
}
