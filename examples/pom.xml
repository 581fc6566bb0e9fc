<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.simmer</groupId>
    <artifactId>simmer-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>simmer-examples</artifactId>
  <packaging>pom</packaging>
  <description>Complete programs that use Simmer. They are built and tested, but not published.</description>

  <modules>
    <module>anthropic-sdk</module>
    <module>openai-sdk</module>
    <module>ci-plugin</module>
    <module>agent-service</module>
    <module>manual</module>
  </modules>

  <properties>
    <simmer.unpublished>true</simmer.unpublished>
  </properties>

  <build>
    <plugins>
      <plugin>
        <!-- Writes target/classpath, with which an example is run from the checkout. -->
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputFile>${project.build.directory}/classpath</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
