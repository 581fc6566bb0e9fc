package dev.simmer.langchain4j;

import static java.util.Objects.requireNonNullElse;

import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.agent.tool.ToolSpecification;
import dev.langchain4j.agent.tool.ToolSpecifications;
import dev.langchain4j.data.image.Image;
import dev.langchain4j.data.message.Content;
import dev.langchain4j.data.message.ImageContent;
import dev.langchain4j.data.message.TextContent;
import dev.langchain4j.invocation.InvocationContext;
import dev.langchain4j.invocation.InvocationParameters;
import dev.langchain4j.service.tool.DefaultToolExecutor;
import dev.langchain4j.service.tool.ToolExecutionResult;
import dev.simmer.sdk.Attachment;
import dev.simmer.sdk.Attribute;
import dev.simmer.sdk.Job;
import dev.simmer.sdk.Registry;
import dev.simmer.sdk.ToolPlugin;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Offers {@code @Tool} methods to a host. LangChain4j still binds and invokes them. */
final class ToolMethodsPlugin implements ToolPlugin {
  /** Carries the parameters of an AI service's invocation through the host to a method. */
  static final Attribute<InvocationParameters> PARAMETERS =
      Attribute.of("langchain4j.invocationParameters", InvocationParameters.class);

  private record ToolMethod(Object owner, ToolSpecification specification) {
    ToolSpec<Map<String, Object>> spec() {
      String description = requireNonNullElse(specification.description(), "");
      return ToolSpec.builder(specification.name(), description, ToolJson.schemaOf(specification))
          .build();
    }

    ToolResult run(Map<String, Object> arguments, Job job) throws IOException {
      ToolExecutionRequest request =
          ToolExecutionRequest.builder()
              .id(job.id())
              .name(specification.name())
              .arguments(ToolJson.write(arguments))
              .build();
      InvocationContext context =
          InvocationContext.builder()
              .chatMemoryId(job.context().sessionId())
              .invocationParameters(
                  job.call().attribute(PARAMETERS).orElseGet(InvocationParameters::new))
              .build();
      ToolExecutionResult result =
          new DefaultToolExecutor(owner, request).executeWithContext(request, context);
      return convert(result);
    }

    private static ToolResult convert(ToolExecutionResult result) {
      StringJoiner text = new StringJoiner("\n");
      List<Attachment> images = new ArrayList<>();
      for (Content content : result.resultContents()) {
        if (content instanceof ImageContent image && image.image().base64Data() != null) {
          images.add(asAttachment("image-" + (images.size() + 1), image.image()));
        } else {
          text.add(content instanceof TextContent plain ? plain.text() : content.toString());
        }
      }
      ToolResult converted =
          result.isError() ? ToolResult.error(text.toString()) : ToolResult.of(text.toString());
      return converted.withAttachments(images);
    }

    private static Attachment asAttachment(String name, Image image) {
      String type = requireNonNullElse(image.mimeType(), "application/octet-stream");
      return Attachment.of(name, type, Base64.getMimeDecoder().decode(image.base64Data()));
    }
  }

  private final List<ToolMethod> methods = new ArrayList<>();

  ToolMethodsPlugin(List<Object> objects) {
    for (Object object : objects) {
      List<ToolSpecification> found = ToolSpecifications.toolSpecificationsFrom(object);
      if (found.isEmpty()) {
        throw new IllegalArgumentException(object.getClass().getName() + " has no @Tool method");
      }
      found.forEach(specification -> methods.add(new ToolMethod(object, specification)));
    }
  }

  @Override
  public void register(Registry registry) {
    methods.forEach(method -> registry.addTool(method.spec(), method::run));
  }
}
