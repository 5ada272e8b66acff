# The body of `musl::copy`: rdx bytes from rsi to rdi.
    mov rax, rdi
    cmp rdx, 16
    jb 2f
    movups xmm0, [rsi]
    movups xmm1, [rsi + rdx - 16]
    cmp rdx, 32
    ja 5f
    movups [rdi], xmm0
    movups [rdi + rdx - 16], xmm1
    ret

2:  # 8 to 15 bytes
    cmp edx, 8
    jb 3f
    mov rcx, [rsi]
    mov rsi, [rsi + rdx - 8]
    mov [rdi], rcx
    mov [rdi + rdx - 8], rsi
    ret

3:  # 4 to 7
    cmp edx, 4
    jb 4f
    mov ecx, [rsi]
    mov esi, [rsi + rdx - 4]
    mov [rdi], ecx
    mov [rdi + rdx - 4], esi
    ret

4:  # Up to 3, which are the first, the middle and the last
    test edx, edx
    jz 22f
    mov ecx, edx
    shr ecx
    movzx r8d, byte ptr [rsi]
    movzx r9d, byte ptr [rsi + rcx]
    movzx esi, byte ptr [rsi + rdx - 1]
    mov [rdi], r8b
    mov [rdi + rcx], r9b
    mov [rdi + rdx - 1], sil
22: ret

5:  # More than 32: the two ends are held, and are stored after the middle
    movups xmm2, [rsi + 16]
    movups xmm3, [rsi + rdx - 32]
    cmp rdx, 64
    ja 7f
6:  movups [rax], xmm0
    movups [rax + 16], xmm2
    movups [rax + rdx - 32], xmm3
    movups [rax + rdx - 16], xmm1
    ret

7:  # The middle goes backwards if the target starts inside the source
    mov rcx, rdi
    sub rcx, rsi
    cmp rcx, rdx
    jb 24f
    # The string instruction is the quickest for a long copy, unless the two are close
    cmp rdx, 1024
    jb 8f
    neg rcx
    cmp rcx, 64
    jb 8f
    mov rcx, rdx
    rep movsb
    ret

8:  lea r8, [rdx - 32]
    mov ecx, 32
23: movups xmm4, [rsi + rcx]
    movups xmm5, [rsi + rcx + 16]
    movups [rdi + rcx], xmm4
    movups [rdi + rcx + 16], xmm5
    add rcx, 32
    cmp rcx, r8
    jb 23b
    jmp 6b

24: lea rcx, [rdx - 32]
25: movups xmm4, [rsi + rcx - 16]
    movups xmm5, [rsi + rcx - 32]
    movups [rdi + rcx - 16], xmm4
    movups [rdi + rcx - 32], xmm5
    sub rcx, 32
    cmp rcx, 32
    ja 25b
    jmp 6b
