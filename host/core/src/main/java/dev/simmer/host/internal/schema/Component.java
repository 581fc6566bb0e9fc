package dev.simmer.host.internal.schema;

import dev.simmer.sdk.Param;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One component of an arguments record, under the rules that {@link Param} states. */
final class Component {
  /** Turns a normalized value into a Java type. The value's path is for errors. */
  private interface Converter {
    Object convert(String path, Object value);
  }

  /** A Java type's schema, and how a normalized value becomes one of that type. */
  private record Mapping(Map<String, Object> schema, Converter converter) {
    Mapping(String type, Converter converter) {
      this(Map.of("type", type), converter);
    }

    Mapping with(String keyword, Object value) {
      Map<String, Object> more = new LinkedHashMap<>(schema);
      more.put(keyword, value);
      return new Mapping(more, converter);
    }

    Mapping then(Function<Object, Object> wrap) {
      return new Mapping(schema, (path, value) -> wrap.apply(converter.convert(path, value)));
    }
  }

  private static final Map<Class<?>, Object> EMPTY =
      Map.of(
          Optional.class, Optional.empty(),
          OptionalInt.class, OptionalInt.empty(),
          OptionalLong.class, OptionalLong.empty(),
          OptionalDouble.class, OptionalDouble.empty());

  private final String name;
  private final List<String> aliases;
  private final List<Class<?>> owners;
  private final @Nullable Object absent;
  private final boolean required;
  private final Mapping mapping;

  /** {@code owners} lists the component's record, after the records that it is nested in. */
  Component(RecordComponent component, List<Class<?>> owners) {
    this.owners = owners;
    Param param = component.getAnnotation(Param.class);
    name = param == null || param.name().isEmpty() ? component.getName() : param.name();
    aliases = param == null ? List.of() : List.of(param.aliases());
    if (!aliases.isEmpty() && owners.size() > 1) {
      throw new IllegalArgumentException(
          name + " is in a nested record, so it can have no aliases");
    }
    absent = EMPTY.get(component.getType());
    required = absent == null && !isNullable(component);
    if (!required && component.getType().isPrimitive()) {
      throw new IllegalArgumentException(name + " is primitive, so it cannot be @Nullable");
    }
    Mapping bare = wrapped(component.getGenericType());
    mapping =
        param == null || param.value().isEmpty() ? bare : bare.with("description", param.value());
  }

  String name() {
    return name;
  }

  List<String> aliases() {
    return aliases;
  }

  boolean isRequired() {
    return required;
  }

  Map<String, Object> schema() {
    return mapping.schema();
  }

  @Nullable Object bind(String path, @Nullable Object normalized) {
    return normalized == null ? absent : mapping.converter().convert(path, normalized);
  }

  // Matching the simple name accepts any library's annotation, from whichever class loader.
  private static boolean isNullable(RecordComponent component) {
    return Stream.of(component, component.getAnnotatedType(), component.getAccessor())
        .flatMap(element -> Arrays.stream(element.getAnnotations()))
        .anyMatch(annotation -> annotation.annotationType().getSimpleName().equals("Nullable"));
  }

  private Mapping wrapped(Type type) {
    if (type.equals(OptionalInt.class)) {
      return single(int.class).then(value -> OptionalInt.of((Integer) value));
    }
    if (type.equals(OptionalLong.class)) {
      return single(long.class).then(value -> OptionalLong.of((Long) value));
    }
    if (type.equals(OptionalDouble.class)) {
      return single(double.class).then(value -> OptionalDouble.of((Double) value));
    }
    Type content = argumentOf(Optional.class, type);
    return content == null ? listOrSingle(type) : listOrSingle(content).then(Optional::of);
  }

  private Mapping listOrSingle(Type type) {
    Type content = argumentOf(List.class, type);
    if (content == null) {
      return single(type);
    }
    Mapping item = single(content);
    return new Mapping("array", (path, list) -> convertEach(item, path, (List<?>) list))
        .with("items", item.schema());
  }

  private static List<Object> convertEach(Mapping item, String path, List<?> values) {
    return IntStream.range(0, values.size())
        .mapToObj(i -> item.converter().convert(path + "[" + i + "]", values.get(i)))
        .toList();
  }

  private Mapping single(Type type) {
    if (type instanceof Class<?> kind && kind.isEnum()) {
      return choice(kind);
    }
    if (type instanceof Class<?> kind && kind.isRecord()) {
      ArgumentRecord<?> nested = new ArgumentRecord<>(kind, owners);
      return new Mapping(nested.schema(), (path, value) -> nested.create(path, (Map<?, ?>) value));
    }
    return switch (type.getTypeName()) {
      case "java.lang.String" -> new Mapping("string", (path, value) -> value);
      case "boolean", "java.lang.Boolean" -> new Mapping("boolean", (path, value) -> value);
      case "int", "java.lang.Integer" ->
          new Mapping("integer", (path, value) -> toInt(path, (Long) value));
      case "long", "java.lang.Long" -> new Mapping("integer", (path, value) -> value);
      case "double", "java.lang.Double" ->
          new Mapping("number", (path, value) -> ((Number) value).doubleValue());
      default ->
          throw new IllegalArgumentException(
              name
                  + " cannot hold a "
                  + type.getTypeName()
                  + "; use a string, boolean, int, long, double, enum, record or a list of those");
    };
  }

  private Mapping choice(Class<?> type) {
    List<Object> constants = List.of(type.getEnumConstants());
    List<String> names =
        constants.stream().map(one -> ((Enum<?>) one).name().toLowerCase(Locale.ROOT)).toList();
    if (names.isEmpty() || names.stream().distinct().count() < names.size()) {
      throw new IllegalArgumentException(name + " needs constants that differ in lower case");
    }
    return new Mapping("string", (path, value) -> constants.get(names.indexOf((String) value)))
        .with("enum", names);
  }

  private static int toInt(String path, long value) {
    if (value != (int) value) {
      throw Validator.outOfRange(
          path,
          value > 0 ? "at most " + Integer.MAX_VALUE : "at least " + Integer.MIN_VALUE,
          value);
    }
    return (int) value;
  }

  private static @Nullable Type argumentOf(Class<?> container, Type type) {
    return type instanceof ParameterizedType generic && generic.getRawType().equals(container)
        ? generic.getActualTypeArguments()[0]
        : null;
  }
}
