<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- Packaged as the bundled plugins are. A plugin of your own starts from the archetype. -->
  <parent>
    <groupId>dev.simmer</groupId>
    <artifactId>simmer-plugin-parent</artifactId>
    <version>0.3.0</version>
    <relativePath>../../plugins/pom.xml</relativePath>
  </parent>

  <artifactId>simmer-example-ci-plugin</artifactId>
  <description>Builds and deploys on a CI server.</description>

  <properties>
    <simmer.module>dev.simmer.examples.ci</simmer.module>
    <simmer.plugin.id>ci</simmer.plugin.id>
    <simmer.unpublished>true</simmer.unpublished>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
  </dependencies>
</project>
