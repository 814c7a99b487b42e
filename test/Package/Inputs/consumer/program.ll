@x = global i96 123456789012345678901234567

define i32 @main() {
  %x = load volatile i96, ptr @x
  %quotient = udiv i96 %x, 1000000007
  %wrong = icmp ne i96 %quotient, 123456788148148161
  %status = zext i1 %wrong to i32
  ret i32 %status
}
