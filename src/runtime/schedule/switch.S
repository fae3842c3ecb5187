	.text

# void heddle_switch_stacks(void** save, void* resume)
# Saves what the calling convention keeps, the floating-point control words too, and resumes another stack.
	.globl heddle_switch_stacks
	.hidden heddle_switch_stacks
	.type heddle_switch_stacks, @function
heddle_switch_stacks:
	pushq %rbp
	pushq %rbx
	pushq %r12
	pushq %r13
	pushq %r14
	pushq %r15
	subq $8, %rsp
	stmxcsr (%rsp)
	fnstcw 4(%rsp)
	movl (%rsp), %eax
	movzwl 4(%rsp), %edx
	movq %rsp, (%rdi)
	movq %rsi, %rsp
	cmpl (%rsp), %eax
	je 1f
	ldmxcsr (%rsp)
1:	cmpw 4(%rsp), %dx
	je 2f
	fldcw 4(%rsp)
2:	addq $8, %rsp
	popq %r15
	popq %r14
	popq %r13
	popq %r12
	popq %rbx
	popq %rbp
	ret
	.size heddle_switch_stacks, . - heddle_switch_stacks

# The outermost frame of a thread of the program. It calls the function in %rbx.
	.globl heddle_thread_entry
	.hidden heddle_thread_entry
	.type heddle_thread_entry, @function
heddle_thread_entry:
	.cfi_startproc
	.cfi_undefined rip
	callq *%rbx
	ud2
	.cfi_endproc
	.size heddle_thread_entry, . - heddle_thread_entry

# Returns from the runtime's signal handlers. libc's own would be trapped as a system call.
# Unwinders and debuggers know a signal frame by these very bytes and this name.
	nop
	.globl __restore_rt
	.hidden __restore_rt
	.type __restore_rt, @function
__restore_rt:
	movq $15, %rax
	syscall
	.size __restore_rt, . - __restore_rt

	.section .note.GNU-stack, "", @progbits
