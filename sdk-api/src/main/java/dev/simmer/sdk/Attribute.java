package dev.simmer.sdk;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The key of a typed fact about a session or a call, such as its user. The embedder sets the value,
 * and a model can neither see nor change it. Keys with the same name are equal, so a plugin can
 * declare its own copy of the embedder's key. Immutable.
 *
 * <pre>{@code
 * Session session = host.newSession().attribute(Attribute.USER, "alice").open();
 * String user = job.context().attribute(Attribute.USER).orElseThrow();
 * }</pre>
 *
 * @param <T> the type of the value
 * @since 0.2.0
 */
public final class Attribute<T> {
  /** The name of the person for whom the agent works. */
  public static final Attribute<String> USER = of("user", String.class);

  /**
   * A session's own remote: a command that runs its arguments where the session's commands are to
   * run, such as {@code podman exec -i box}. It takes the place of {@code terminal.remote}, and of
   * the sandbox.
   *
   * @since 0.3.0
   */
  @SuppressWarnings("unchecked")
  public static final Attribute<List<String>> REMOTE =
      of("remote", (Class<List<String>>) (Class<?>) List.class);

  private final String name;
  private final Class<T> type;

  private Attribute(String name, Class<T> type) {
    this.name = requireNonNull(name, "name");
    this.type = requireNonNull(type, "type");
  }

  /** Returns a key. A plugin in a jar of its own shares only the JDK's types with the embedder. */
  public static <T> Attribute<T> of(String name, Class<T> type) {
    return new Attribute<>(name, type);
  }

  /** Returns the key's name. */
  public String name() {
    return name;
  }

  /** Returns the type of its value. */
  public Class<T> type() {
    return type;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Attribute<?> that && name.equals(that.name);
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }

  @Override
  public String toString() {
    return name;
  }
}
