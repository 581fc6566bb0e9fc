package dev.simmer.guard;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Follows bash's grammar to collect every simple command in a script, wherever it stands. It builds
 * no tree and expands nothing. Where bash's own reading is doubtful, it fails rather than guess.
 */
final class ShellParser {
  private static final int MAX_DEPTH = 64;
  private static final Set<String> CLOSERS =
      Set.of("then", "elif", "else", "fi", "do", "done", "esac", "}");
  private static final Pattern DESCRIPTOR = Pattern.compile("(?:\\d++|\\{\\w++})(?=[<>][^(])");
  private static final Pattern ASSIGNMENT = Pattern.compile("(?s)[A-Za-z_]\\w*+(?:\\[.*])?\\+?=");

  /** Longer operators come first, so that {@code <<} is not read as {@code <}. */
  private static final List<String> REDIRECTIONS =
      List.of("<<<", "<<-", "<<", "<&", "<>", "<", "&>>", "&>", ">>", ">&", ">|", ">");

  private final Cursor in;
  private final WordReader words;
  private final List<SimpleCommand> found;
  private List<HereDocument> awaited = new ArrayList<>();
  private int depth;
  private boolean inSubstitution;

  ShellParser(String text, List<SimpleCommand> found, int depth) {
    this.in = new Cursor(text);
    this.words = new WordReader(in, this);
    this.found = found;
    this.depth = depth;
  }

  void script() throws ShellSyntaxException {
    list();
    if (in.peek() != Cursor.END) {
      throw in.problem("something is out of place");
    }
  }

  /** The commands of {@code $(...)} or {@code <(...)}, from just after the opening. */
  void substitution() throws ShellSyntaxException {
    List<HereDocument> outer = awaited;
    boolean wasInSubstitution = inSubstitution;
    awaited = new ArrayList<>();
    inSubstitution = true;
    list();
    expect(")");
    if (!awaited.isEmpty()) {
      throw in.problem("a here-document outlasts its substitution");
    }
    awaited = outer;
    inSubstitution = wasInSubstitution;
  }

  /** A parser for text that bash reads a second time, which adds to the same commands. */
  ShellParser inner(String text) {
    return new ShellParser(text, found, depth + 1);
  }

  /** Reads the text as if between double quotes, where only substitutions are commands. */
  void expansions() throws ShellSyntaxException {
    words.expandingText(new StringBuilder(), Cursor.END);
  }

  void enter() {
    if (++depth > MAX_DEPTH) {
      throw Script.tooDeep();
    }
  }

  void leave() {
    depth--;
  }

  /** Skips blanks and line ends, and the here-documents that begin after the first of those. */
  boolean lineEnds() throws ShellSyntaxException {
    boolean any = false;
    for (in.skipBlanks(); in.take("\n"); in.skipBlanks()) {
      any = true;
      for (HereDocument document : awaited) {
        String body = document.read(in, inSubstitution);
        if (document.expands()) {
          inner(body).expansions();
        }
      }
      awaited.clear();
    }
    return any;
  }

  private void list() throws ShellSyntaxException {
    lineEnds();
    boolean separated = true;
    while (separated && !atEndOfList()) {
      pipeline();
      while (operator("&&") || operator("||")) {
        lineEnds();
        pipeline();
      }
      separated = !atEndOfCaseItem() && (operator(";") || operator("&"));
      separated |= lineEnds();
    }
  }

  private boolean atEndOfList() {
    return in.peek() == Cursor.END
        || in.peek() == ')'
        || atEndOfCaseItem()
        || CLOSERS.contains(in.peekKeyword());
  }

  private boolean atEndOfCaseItem() {
    return in.isAt(";;") || in.isAt(";&");
  }

  private void pipeline() throws ShellSyntaxException {
    boolean prefixed;
    do {
      prefixed = keyword("!");
      if (keyword("time")) {
        keyword("-p");
        keyword("--");
        prefixed = true;
      }
    } while (prefixed);
    SimpleCommand writer = command();
    for (in.skipBlanks(); !in.isAt("||") && (in.take("|&") || in.take("|")); in.skipBlanks()) {
      lineEnds();
      SimpleCommand reader = command();
      if (writer != null && reader != null) {
        writer.pipeTo(reader);
      }
      writer = reader;
    }
  }

  /** Takes a command of any kind, and returns it if it is a simple one. */
  private @Nullable SimpleCommand command() throws ShellSyntaxException {
    return command(/* mayBeNamed= */ false);
  }

  /** After {@code coproc}, one word before a compound command is its name. */
  private @Nullable SimpleCommand command(boolean mayBeNamed) throws ShellSyntaxException {
    enter();
    int firstInside = found.size();
    SimpleCommand simple = null;
    if (compoundCommand()) {
      words.refuseInArray();
      StandardInput input = redirections();
      found.subList(firstInside, found.size()).forEach(inside -> inside.input().inherit(input));
    } else {
      simple = simpleCommand(mayBeNamed);
    }
    leave();
    return simple;
  }

  private boolean compoundCommand() throws ShellSyntaxException {
    in.skipBlanks();
    if (words.arithmetic()) {
      return true;
    }
    if (in.take("(")) {
      list();
      expect(")");
    } else if (keyword("{")) {
      listUntil("}");
    } else if (keyword("if")) {
      conditional();
    } else if (keyword("while") || keyword("until")) {
      listUntil("do");
      listUntil("done");
    } else if (keyword("for") || keyword("select")) {
      forLoop();
    } else if (keyword("case")) {
      caseItems();
    } else if (keyword("[[")) {
      test();
    } else if (keyword("function")) {
      words.read();
      functionBody();
    } else if (keyword("coproc")) {
      command(/* mayBeNamed= */ true);
    } else {
      return false;
    }
    return true;
  }

  private void conditional() throws ShellSyntaxException {
    do {
      listUntil("then");
      list();
    } while (keyword("elif"));
    if (keyword("else")) {
      list();
    }
    expectKeyword("fi");
  }

  private void forLoop() throws ShellSyntaxException {
    in.skipBlanks();
    if (!words.arithmetic()) {
      words.read();
      lineEnds();
      if (keyword("in")) {
        while (words.isAtWord()) {
          words.read();
        }
      }
    }
    operator(";");
    lineEnds();
    if (keyword("{")) {
      listUntil("}");
    } else {
      expectKeyword("do");
      listUntil("done");
    }
  }

  private void caseItems() throws ShellSyntaxException {
    words.read();
    lineEnds();
    expectKeyword("in");
    lineEnds();
    boolean more = true;
    while (more && !in.peekKeyword().equals("esac")) {
      operator("(");
      do {
        words.read();
      } while (operator("|"));
      expect(")");
      list();
      more = operator(";;&") || operator(";;") || operator(";&");
      lineEnds();
    }
    expectKeyword("esac");
  }

  /** In {@code [[ ]]}, operators compare and group; only substitutions are commands. */
  private void test() throws ShellSyntaxException {
    while (in.peek() != Cursor.END && !in.peekKeyword().equals("]]")) {
      if (in.peek() == '#' || (in.peek() == '\n' && !awaited.isEmpty())) {
        throw in.problem("a comment or here-document stands inside [[ ]]");
      }
      if (in.peek() != ' ' && in.peek() != '\t' && words.isAtWord()) {
        words.read();
      } else {
        in.next();
      }
    }
    expectKeyword("]]");
  }

  private void functionBody() throws ShellSyntaxException {
    words.refuseInArray();
    int start = in.position();
    if (!(operator("(") && operator(")"))) {
      in.returnTo(start);
    }
    lineEnds();
    enter();
    if (!compoundCommand()) {
      throw in.problem("a function has no body");
    }
    leave();
    redirections();
  }

  private @Nullable SimpleCommand simpleCommand(boolean mayBeNamed) throws ShellSyntaxException {
    StandardInput input = new StandardInput();
    List<String> command = new ArrayList<>();
    int parts = 0;
    for (; ; parts++) {
      if (mayBeNamed && parts == 1 && command.size() == 1 && compoundCommand()) {
        return null;
      }
      if (redirection(input)) {
        continue;
      }
      if (!words.isAtWord()) {
        break;
      }
      int start = in.position();
      String word = command.isEmpty() ? words.readFirst() : words.read();
      if (!command.isEmpty() || !ASSIGNMENT.matcher(in.since(start)).lookingAt()) {
        command.add(word);
      }
    }
    if (parts == 0) {
      throw in.problem("a command is missing");
    } else if (parts == 1 && in.peek() == '(') {
      functionBody();
    } else if (!command.isEmpty()) {
      SimpleCommand simple = new SimpleCommand(command, input);
      found.add(simple);
      return simple;
    }
    return null;
  }

  private StandardInput redirections() throws ShellSyntaxException {
    StandardInput input = new StandardInput();
    while (redirection(input)) {
      in.skipBlanks();
    }
    return input;
  }

  /** Takes a redirection if one comes next. A here-document or here-string sets {@code input}. */
  private boolean redirection(StandardInput input) throws ShellSyntaxException {
    in.skipBlanks();
    int descriptor = in.position();
    boolean toOtherFile = in.take(DESCRIPTOR) && !in.since(descriptor).equals("0");
    StandardInput redirected = toOtherFile ? new StandardInput() : input;
    if (words.isAtWord()) {
      return false;
    }
    for (String operator : REDIRECTIONS) {
      if (in.take(operator)) {
        in.skipBlanks();
        int start = in.position();
        String target = words.read();
        if (operator.equals("<<") || operator.equals("<<-")) {
          HereDocument document =
              HereDocument.of(in, in.since(start), target, operator.equals("<<-"));
          awaited.add(document);
          redirected.set(document.input());
        } else if (operator.equals("<<<")) {
          redirected.set(new StringBuilder(target));
        }
        return true;
      }
    }
    return false;
  }

  private void listUntil(String closer) throws ShellSyntaxException {
    list();
    expectKeyword(closer);
  }

  private boolean operator(String operator) {
    in.skipBlanks();
    return in.take(operator);
  }

  private boolean keyword(String keyword) {
    in.skipBlanks();
    return in.peek() == keyword.charAt(0) && in.peekKeyword().equals(keyword) && in.take(keyword);
  }

  private void expect(String operator) throws ShellSyntaxException {
    if (!operator(operator)) {
      throw in.problem("`" + operator + "` is missing");
    }
  }

  private void expectKeyword(String keyword) throws ShellSyntaxException {
    if (!keyword(keyword)) {
      throw in.problem("`" + keyword + "` is missing");
    }
  }
}
