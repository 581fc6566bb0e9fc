package dev.simmer.boot;

import static dev.simmer.boot.TestService.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.host.Host;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.observation.DefaultMeterObservationHandler;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler.FirstMatchingCompositeObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.handler.DefaultTracingObservationHandler;
import io.micrometer.tracing.handler.PropagatingReceiverTracingObservationHandler;
import io.micrometer.tracing.handler.PropagatingSenderTracingObservationHandler;
import io.micrometer.tracing.otel.bridge.OtelCurrentTraceContext;
import io.micrometer.tracing.otel.bridge.OtelPropagator;
import io.micrometer.tracing.otel.bridge.OtelTracer;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.propagation.ContextPropagators;
import io.opentelemetry.sdk.common.CompletableResultCode;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** Metrics, and traces as OpenTelemetry's SDK exports them. */
class ObservabilityTest extends ServiceFixture implements SpanExporter {
  private final List<SpanData> spans = new CopyOnWriteArrayList<>();
  private final ObservationRegistry observations = ObservationRegistry.create();
  private final MeterRegistry meters = new SimpleMeterRegistry();

  @Test
  void aWakeOnAnotherInstanceIsAChildOfItsCallInTheTraceOfTheRequest() {
    trace();
    TestService first = startObserved("simmer.chat.drain-timeout=2m");
    Observation.createNotStarted("request", observations)
        .observe(() -> first.chat().send(Builds.inBackground("app")))
        .join();
    Host leaving = first.bean(Host.class);
    Chat next = startObserved().chat();
    var closed = CompletableFuture.runAsync(first::close);
    eventually().until(() -> leaving.counts().sessions() == 0);
    next.send("Take it over.").join();

    builds.finish("app");

    closed.join();
    assertThat(span("wake").getParentSpanId()).isEqualTo(span("call build").getSpanId());
    assertThat(span("wake").getTraceId()).isEqualTo(span("request").getTraceId());
  }

  @Test
  void callsTurnsAndJobsAreCounted() {
    observations
        .observationConfig()
        .observationHandler(DefaultMeterObservationHandler.builder(meters).build());
    startObserved().chat().send(Builds.inBackground("app")).join();
    assertThat(meters.get("simmer.jobs.background").gauge().value()).isEqualTo(1);
    assertThat(meters.get("simmer.sessions").gauge().value()).isEqualTo(1);

    builds.finish("app");

    eventually().until(() -> meters.get("simmer.wakes").counter().count() == 1);
    assertThat(meters.get("simmer.jobs.running").gauge().value()).isZero();
    assertThat(meters.get("simmer.handoffs").counter().count()).isEqualTo(1);
    assertThat(meters.get("simmer.requests").counter().count()).isEqualTo(3);
    assertThat(meters.get("simmer.call").tags("tool", "build", "status", "exited").timer().count())
        .isEqualTo(1);
    assertThat(meters.get("simmer.turn").tag("cause", "wake").timer().count()).isEqualTo(1);
  }

  private TestService startObserved(String... properties) {
    return start(
        context -> {
          context.registerBean(ObservationRegistry.class, () -> observations);
          context.registerBean(MeterRegistry.class, () -> meters);
        },
        properties);
  }

  /** Installs the handlers that Spring Boot does. */
  private void trace() {
    var otel =
        SdkTracerProvider.builder()
            .addSpanProcessor(SimpleSpanProcessor.create(this))
            .build()
            .get("test");
    var tracer = new OtelTracer(otel, new OtelCurrentTraceContext(), event -> {});
    var propagator =
        new OtelPropagator(
            ContextPropagators.create(W3CTraceContextPropagator.getInstance()), otel);
    observations
        .observationConfig()
        .observationHandler(
            new FirstMatchingCompositeObservationHandler(
                new PropagatingReceiverTracingObservationHandler<>(tracer, propagator),
                new PropagatingSenderTracingObservationHandler<>(tracer, propagator),
                new DefaultTracingObservationHandler(tracer)));
  }

  private SpanData span(String name) {
    return eventually()
        .until(
            () -> spans.stream().filter(span -> span.getName().equals(name)).findAny(),
            Optional::isPresent)
        .orElseThrow();
  }

  @Override
  public CompletableResultCode export(Collection<SpanData> ended) {
    spans.addAll(ended);
    return flush();
  }

  @Override
  public CompletableResultCode flush() {
    return CompletableResultCode.ofSuccess();
  }

  @Override
  public CompletableResultCode shutdown() {
    return flush();
  }
}
