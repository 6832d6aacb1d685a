; SPDX-License-Identifier: MIT
;
; Thread i counts the Collatz steps from i + 1 down to 1, and stores the count in word i.
; The threads of a warp run in step, so each leaves the loop by becoming inactive.
;
;    tools/tessera-run examples/collatz.s

        mov     r0, thread
        imad    r1, r0, 4, 0
        iadd    r1, r1, u0              ; where the count goes
        iadd    r0, r0, 1               ; n
        mov     r2, 0                   ; the count

        push    2
step:   ieq     r3, r0, 1
        break   r3, 2, done
        and     r3, r0, 1
        if      r3, even
        imad    r0, r0, 3, 0
        iadd    r0, r0, 1
even:   else    merge
        umulh   r0, r0, 0x80000000      ; n / 2
merge:  pop     1, count
count:  iadd    r2, r2, 1
        loop    step
done:   pop     2, out

out:    store   [r1], r2
        end     0, 0
