package dev.simmer.host.internal.schema;

import dev.simmer.sdk.ToolException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A record of arguments, or one nested in it: the schema that it stands for, and how to make one.
 */
final class ArgumentRecord<A> {
  private final List<Component> components;
  private final Constructor<A> constructor;

  /** {@code enclosing} lists the records that this one is nested in, the outermost first. */
  ArgumentRecord(Class<A> type, List<Class<?>> enclosing) {
    if (enclosing.contains(type)) {
      throw new IllegalArgumentException(
          "the record " + type.getSimpleName() + " holds itself, so its schema would have no end");
    }
    if (!type.isRecord()) {
      throw new IllegalArgumentException(type.getName() + " is not a record");
    }
    RecordComponent[] declared = type.getRecordComponents();
    List<Class<?>> owners = new ArrayList<>(enclosing);
    owners.add(type);
    components = Arrays.stream(declared).map(one -> new Component(one, owners)).toList();
    try {
      constructor =
          type.getDeclaredConstructor(
              Arrays.stream(declared).map(RecordComponent::getType).toArray(Class<?>[]::new));
    } catch (NoSuchMethodException e) {
      throw new IllegalArgumentException(type.getName() + " has no canonical constructor", e);
    }
    if (!constructor.trySetAccessible()) {
      throw new IllegalArgumentException(
          "make " + type.getName() + " public, or open its package to the host");
    }
  }

  Map<String, Object> schema() {
    Map<String, Object> properties = new LinkedHashMap<>();
    for (Component component : components) {
      if (properties.put(component.name(), component.schema()) != null) {
        throw new IllegalArgumentException("two arguments are named " + component.name());
      }
    }
    Map<String, Object> schema = new LinkedHashMap<>();
    schema.put("type", "object");
    schema.put("properties", properties);
    List<String> required =
        components.stream().filter(Component::isRequired).map(Component::name).toList();
    if (!required.isEmpty()) {
      schema.put("required", required);
    }
    return schema;
  }

  /** Returns the argument that each alias stands for. */
  Map<String, String> aliases() {
    Map<String, String> aliases = new LinkedHashMap<>();
    for (Component component : components) {
      for (String alias : component.aliases()) {
        if (aliases.put(alias, component.name()) != null
            || components.stream().map(Component::name).anyMatch(alias::equals)) {
          throw new IllegalArgumentException("two arguments are named " + alias);
        }
      }
    }
    return aliases;
  }

  /** {@code path} names this record in errors, as in {@code steps[1]}; it is empty at the top. */
  A create(String path, Map<?, ?> arguments) {
    String prefix = path.isEmpty() ? "" : path + ".";
    Object[] values =
        components.stream()
            .map(one -> one.bind(prefix + one.name(), arguments.get(one.name())))
            .toArray();
    try {
      return constructor.newInstance(values);
    } catch (InvocationTargetException e) {
      throw at(path, refusal(e.getTargetException()));
    } catch (ReflectiveOperationException e) {
      throw at(path, refusal(e));
    }
  }

  private static ToolException at(String path, ToolException refusal) {
    return path.isEmpty()
        ? refusal
        : new ToolException("Argument " + path + ": " + refusal.getMessage(), refusal);
  }

  private static ToolException refusal(Throwable cause) {
    if (cause instanceof ToolException refusal) {
      return refusal;
    }
    String message = cause.getMessage();
    return new ToolException(
        cause instanceof IllegalArgumentException && message != null
            ? message
            : "The tool could not take these arguments: " + Quote.line(cause.toString()),
        cause);
  }
}
