"""Built Maven and Gradle projects, and the Class-Path of a jar."""

import os
import shutil
import zipfile
from pathlib import Path
from unittest import mock

from support import InFolder
from test_java import needs_java

SOURCES = {
    "deep/Deep.java": "package deep; public class Deep { public static int version() { return 2; } }",
    "near/Near.java": "package near; public class Near { public static int deep() { return deep.Deep.version(); } }",
    "app/App.java": """package app;
        public class App {
            public static void main(String[] words) {
                assert near.Near.deep() != 2 || App.class.getResource("/app.txt") == null;
            }
        }""",
}


def dependency(name: str, rest: str = "") -> str:
    return f"<dependency><groupId>org.example</groupId><artifactId>{name}</artifactId>{rest}</dependency>"


def pom(name: str, rest: str) -> str:
    return f"<project><groupId>org.example</groupId><artifactId>{name}</artifactId><version>1</version>{rest}</project>"


def managing(dependencies: str) -> str:
    return f"<dependencyManagement><dependencies>{dependencies}</dependencies></dependencyManagement>"


@needs_java
class Projects(InFolder):
    """`App` needs `near`, which asks for version 1 of `deep`. Only version 2 has its class."""

    def setUp(self) -> None:
        super().setUp()
        sources = [self.write(f"sources/{name}", text) for name, text in SOURCES.items()]
        self.run_command("javac", "-J-XX:TieredStopAtLevel=1", "--release", "17", "-d", "compiled", *sources)

    def write_jar(self, name: str, package: str, manifest: str = "") -> None:
        with zipfile.ZipFile(self.write(name, b""), "w") as jar:
            jar.writestr("META-INF/MANIFEST.MF", manifest)
            jar.writestr(f"{package}.txt", "")
            for file in (self.folder / "compiled" / package).glob("*"):
                jar.write(file, f"{package}/{file.name}")

    def write_repository(self, folder: str) -> None:
        """`folder` has places for the name and the version."""
        for name, version, package in [("near", 1, "near"), ("deep", 1, "none"), ("deep", 2, "deep")]:
            self.write_jar(f"{folder.format(name, version)}/{name}-{version}.jar", package)
        self.write(folder.format("near", 1) + "/near-1.pom",
                   pom("near", f"<dependencies>{dependency('deep', '<version>1</version>')}</dependencies>"))
        self.write(folder.format("bom", 1) + "/bom-1.pom",
                   pom("bom", managing(dependency("deep", "<version>2</version>"))))

    def write_module(self, module: str, classes: str, resources: str) -> Path:
        shutil.copytree(self.folder / "compiled/app", self.folder / module / classes / "app")
        self.write(f"{module}/{resources}/app.txt", "")
        return self.write(f"{module}/src/main/java/app/App.java", SOURCES["app/App.java"])

    def expect_finding_in(self, source: Path) -> None:
        done = self.heddle("check", "project", "-j", "1", "--time", "5m", status=1)
        self.assertIn(f"{source.relative_to(self.folder)}:4", done.stdout)
        self.assertIn("assert near.Near.deep()", done.stdout)

    def test_maven_with_modules_a_parent_and_a_bom(self) -> None:
        self.write_repository("repository/org/example/{}/{}")
        self.write("project/.mvn/maven.config", f"-Dmaven.repo.local={self.folder}/repository")
        versions = managing(dependency("near", "<version>${near.version}</version>")
                            + dependency("bom", "<version>1</version><scope>import</scope>"))
        properties = "<properties><near.version>[1,2)</near.version></properties>"
        self.write("project/pom.xml", pom("parent", f"{properties}<modules><module>app</module></modules>{versions}"))
        parent = "<parent><artifactId>parent</artifactId></parent>"
        self.write("project/app/pom.xml", pom("app", f"{parent}<dependencies>{dependency('near')}</dependencies>"))
        self.refuses("check", "project", saying="has not been built; run mvn test-compile")
        self.expect_finding_in(self.write_module("project/app", "target/classes", "target/classes"))
        self.write("project/pom.xml", "<project>")
        self.refuses("check", "project", saying="cannot read")

    def test_gradle_with_a_catalogue_and_a_platform(self) -> None:
        self.write_repository("gradle/caches/modules-2/files-2.1/org.example/{}/{}/0123abcd")
        self.enterContext(mock.patch.dict(os.environ, GRADLE_USER_HOME=str(self.folder / "gradle")))
        self.write("project/settings.gradle.kts", 'include("app")')
        self.write("project/gradle/libs.versions.toml",
                   '[versions]\nnear = "1"\n[libraries]\n'
                   'the-near = { module = "org.example:near", version.ref = "near" }')
        self.write("project/app/build.gradle.kts", """val bomVersion = "1"
            dependencies {
                implementation(platform("org.example:bom:$bomVersion"))
                implementation(libs.the.near)
            }""")
        self.expect_finding_in(self.write_module("project/app", "build/classes/java/main", "build/resources/main"))

    def test_class_path_of_a_jar(self) -> None:
        self.write_jar("app.jar", "app", "Class-Path: absent.jar my%20libraries/near.jar\n")
        self.write_jar("my libraries/near.jar", "near", "Class-Path: deep.jar near.jar\n")
        self.write_jar("my libraries/deep.jar", "deep")
        report = self.check("app.jar", "-j", "1", verdict="bug")
        shutil.rmtree(self.folder / "my libraries")
        self.heddle("replay", self.out / report["findings"][0]["witness"], status=1)
