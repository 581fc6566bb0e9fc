<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.simmer</groupId>
    <artifactId>simmer-plugin-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>simmer-mcp-client-plugin</artifactId>
  <description>The tools of other MCP servers, as jobs.</description>

  <properties>
    <simmer.module>dev.simmer.mcpclient</simmer.module>
    <simmer.plugin.id>mcp-client</simmer.plugin.id>
    <!-- Reactor's threads would keep each earlier class loader alive. -->
    <simmer.plugin.reloadable>false</simmer.plugin.reloadable>
    <simmer.unreleased>true</simmer.unreleased>
  </properties>

  <dependencies>
    <dependency>
      <!-- Named here, because the MCP SDK would bring a release candidate. -->
      <groupId>io.projectreactor</groupId>
      <artifactId>reactor-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.modelcontextprotocol.sdk</groupId>
      <artifactId>mcp-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.modelcontextprotocol.sdk</groupId>
      <artifactId>mcp-json-jackson2</artifactId>
      <exclusions>
        <!-- The host validates arguments itself. -->
        <exclusion>
          <groupId>com.networknt</groupId>
          <artifactId>json-schema-validator</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
  </dependencies>
</project>
