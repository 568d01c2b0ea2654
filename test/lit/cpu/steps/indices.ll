; The index of an empty mask's last lane is poison, and the machine code must still mask it.
; RUN: %step -passes='falx-cpu<indices>' | llc -mtriple=x86_64 -mcpu=x86-64-v3 | FileCheck %s

; CHECK:      andl $15, %e[[INDEX:..]]
; CHECK:      ({{%rsp,%r}}[[INDEX]],4)
define float @last_lane(<16 x float> %values, i16 %mask) {
  %above = call i16 @llvm.ctlz.i16(i16 %mask, i1 true)
  %lane = xor i16 %above, 15
  %wide = zext i16 %lane to i64
  %value = extractelement <16 x float> %values, i64 %wide
  ret float %value
}
