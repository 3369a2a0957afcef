# The built-in languages, the linter of these scripts, and strace to imitate an older kernel.
apt_install g++ python3 default-jdk-headless shellcheck strace tzdata
