package dev.simmer.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.regex.Pattern.CASE_INSENSITIVE;

import com.google.common.base.Splitter;
import dev.simmer.host.inbox.StoreException;
import java.net.URLDecoder;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;

/**
 * Reads a path or a JDBC URL. Text that is not understood may have a password anywhere in it, so it
 * is never quoted, handed to a driver or made the name of a file.
 */
final class Location {
  private static final String SERVER = "(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::\\d{1,5})?";
  private static final Pattern POSTGRES =
      Pattern.compile(
          "jdbc:postgresql:((?://%1$s(?:,%1$s)*/)?[^/?:;&=@\\s]*)(?:\\?(.*))?".formatted(SERVER),
          CASE_INSENSITIVE);
  private static final Pattern PORT = Pattern.compile(":(\\d+)[,/]");
  private static final Pattern SQLITE =
      Pattern.compile("jdbc:sqlite:(?!:|file:)([^?]+)", CASE_INSENSITIVE);
  private static final Pattern PASSWORD = Pattern.compile("password\\s*=", CASE_INSENSITIVE);
  private static final Pattern URL =
      Pattern.compile("^(?:jdbc|postgres|postgresql|sqlite):|://", CASE_INSENSITIVE);

  private Location() {}

  static Function<Timeouts, Backend> parse(String location) {
    String text = location.strip();
    Matcher postgres = POSTGRES.matcher(text);
    if (postgres.matches() && portsAreValid(postgres.group(1))) {
      String query = postgres.group(2);
      Properties options = options(query == null ? "" : query);
      return timeouts -> Postgres.at("jdbc:postgresql:" + postgres.group(1), options, timeouts);
    }
    Matcher sqlite = SQLITE.matcher(text);
    String path = sqlite.matches() ? sqlite.group(1) : text;
    if (path.isEmpty() || URL.matcher(path).find() || PASSWORD.matcher(path).find()) {
      throw notUnderstood();
    }
    try {
      Path file = Path.of(path);
      return timeouts -> new Sqlite(file, timeouts);
    } catch (InvalidPathException e) {
      throw new StoreException("The store's path is not valid: " + e.getReason() + ".");
    }
  }

  /**
   * Finds out which database a data source leads to. Of a SQLite one only the file's name is used,
   * because the store needs its own settings on the connection, and its lock file beside it.
   */
  static Backend of(DataSource source, Timeouts timeouts) {
    try (Connection connection = source.getConnection()) {
      String product = connection.getMetaData().getDatabaseProductName();
      if (product.equals("PostgreSQL")) {
        Matcher url = POSTGRES.matcher(String.valueOf(connection.getMetaData().getURL()));
        String name = url.matches() ? "jdbc:postgresql:" + url.group(1) : "in PostgreSQL";
        return new Postgres(name, new SuppliedConnections(source, timeouts.answer()), timeouts);
      }
      if (!product.equals("SQLite")) {
        throw new StoreException(
            "A store is kept in PostgreSQL or SQLite, not in " + product + ".");
      }
      return new Sqlite(Sqlite.fileOf(connection), timeouts);
    } catch (SQLException e) {
      String cause = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
      throw new StoreException("The store's DataSource gives no connection: " + cause, e);
    }
  }

  private static boolean portsAreValid(String address) {
    return PORT.matcher(address)
        .results()
        .mapToInt(port -> Integer.parseInt(port.group(1)))
        .allMatch(port -> port >= 1 && port <= 65_535);
  }

  private static Properties options(String query) {
    Properties options = new Properties();
    for (String option : Splitter.on('&').omitEmptyStrings().split(query)) {
      List<String> parts = Splitter.on('=').limit(2).splitToList(option);
      String name = parts.get(0);
      String value = parts.size() == 1 ? "" : decode(parts.get(1));
      // If the URL has a wrong separator, as in user=me;password=x, the password becomes part of
      // another option's value, and the server would repeat it in its error.
      if (!name.endsWith("password") && PASSWORD.matcher(value).find()) {
        throw notUnderstood();
      }
      options.setProperty(name, value);
    }
    return options;
  }

  private static String decode(String value) {
    try {
      return URLDecoder.decode(value, UTF_8);
    } catch (IllegalArgumentException e) {
      throw new StoreException("The store's URL has a stray %. Write it as %25.");
    }
  }

  private static StoreException notUnderstood() {
    return new StoreException(
        "The store must be the path of a file, or a URL like"
            + " jdbc:postgresql://HOST:5432/DATABASE?user=NAME&password=SECRET.");
  }
}
